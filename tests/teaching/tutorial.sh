#!/usr/bin/env bash
# Follows docs/tutorial.md. Its fenced blocks are, by their first line:
#   c            a file, named by its first comment
#   sh           commands, which must succeed
#   sh fails     commands, of which the last must fail
#   text         lines that those commands must have printed, but for numbers and line breaks
#   text varies  output that depends on the machine's speed
source "$(dirname "$0")/../harness.sh"
if [[ $HAVE_JANSSON$HAVE_CHARTJS$HAVE_ELFUTILS != yesyesyes ]]; then
  echo '1..0 # SKIP the tutorial needs Jansson, Chart.js and elfutils'
  exit
fi
cp -r "$srcdir/examples" "$scratch"
chmod -R u+w "$scratch"
cd "$scratch" || exit
export HOME=$scratch
unset XDG_CONFIG_HOME

# The library may have been built with sanitizers.
follow() { capture bash -e -c "bspcc() { command bspcc ${SANITIZER_FLAGS[*]} \"\$@\"; }; $1"; }

# Source lines stay, as in "early.c:11".
without_numbers() { sed -E 's/0x[0-9a-f]+/N/g; s/(^|[^:0-9])[0-9]+(\.[0-9]+)?/\1N/g' | tr -s ' \n' ' '; }
printed_alike() {
  local line output
  output=$(cat "$out" "$err" | without_numbers)
  while read -r line; do
    [[ $output == *"$(without_numbers <<<"$line")"* ]] || return
  done <<<"$1"
}

take_block() {
  case $1 in
  c) [[ $2 =~ ^/\*\ ([a-z]+\.c) ]] && printf '%s\n' "$2" >"${BASH_REMATCH[1]}" ;;
  sh) follow "$2" && check "line $3: ${2##*$'\n'}" succeeded ;;
  'sh fails') follow "$2" && check "line $3: ${2##*$'\n'} fails" failed ;;
  text) check "line $3: the output" printed_alike "$2" ;;
  'text varies') ;;
  *) check "line $3: a block of a known kind" false ;;
  esac
}

number=0 start=
while IFS= read -r -u 3 line; do
  ((++number))
  if [[ $line != '```'* ]]; then
    block+=$line$'\n'
  elif [[ -z $start ]]; then
    start=$number kind=${line#'```'} block=
  else
    take_block "$kind" "${block%$'\n'}" "$start"
    start=
  fi
done 3<"$srcdir/docs/tutorial.md"
check 'the tutorial has its commands' test "$checks" -ge 15
finish
