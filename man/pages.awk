# Writes the man pages into man/manN/, and their examples into man/examples/ for the tests.
# Reads the public headers for the prototypes, support/settings.c for the settings, and man/*.txt:
#
#   = 3 name other{A,B}: summary   starts a page in section 3, with its other names
#   COST                           a line of capitals starts a part; the first is DESCRIPTION
#   `literal` and *argument*       in text; a literal that names another page goes into SEE ALSO
#   + term                         starts an entry of a list, which ends at an empty line
#   four spaces                    start a line that is shown as it is
#   @help TOOL, @settings          insert the --help of tools/TOOL, and the table of settings
#
# An EXAMPLE in section 3 is compiled and run. Without a `main`, it is the body of a section.

function fail(message) {
  print "pages.awk: " message > "/dev/stderr"
  failed = 1
  exit 1
}

function replace(text, old, new,    at, done) {
  for (done = ""; (at = index(text, old)); text = substr(text, at + length(old)))
    done = done substr(text, 1, at - 1) new
  return done text
}

function escape(text) {
  text = replace(replace(replace(text, "\\", "\\e"), "-", "\\-"), "'", "\\(aq")
  text = replace(replace(text, "~", "\\(ti"), "^", "\\(ha")
  return text ~ /^\./ ? "\\&" text : text
}

# "a{b,c}" gives " ab ac".
function expand(word,    head, tail, parts, count, i, words) {
  if (!match(word, /[{][^}]*[}]/)) return " " word
  head = substr(word, 1, RSTART - 1)
  tail = substr(word, RSTART + RLENGTH)
  count = split(substr(word, RSTART + 1, RLENGTH - 2), parts, ",")
  for (i = 1; i <= count; i++) words = words expand(head parts[i] tail)
  return words
}

# ---- Reading ----

FILENAME ~ /\.h$/ {
  if ($0 ~ /^(BSPX_CALL|__attribute__|void|size_t|enum mcbsp).*\(/ || declaration != "")
    declaration = declaration (declaration == "" ? $0 : "\n" substr($0, 1 + length("BSPX_CALL ")))
  else if ($0 ~ /^#define bsp_[a-z_]* bsp_/)
    prototype[$2] = $0
  if (declaration !~ /;/) next
  gsub(/BSPX_CALL | ?__attribute__\(\([^ ]*\)\) ?| \/\*.*/, "", declaration)
  match(declaration, /[A-Za-z0-9_]*\(/)
  name = substr(declaration, RSTART, RLENGTH - 1)
  prototype[name] = declaration
  header[name] = FILENAME
  sub(/.*\//, "", header[name])
  declaration = ""
  next
}

FILENAME ~ /\.c$/ {
  if ($0 ~ /^ *[{]"BSP_/) entry[++entries] = $0
  else if (entries && entry[entries] !~ /[}],$/) entry[entries] = entry[entries] $0
  next
}

/^= / {
  section[++pages] = $2
  summary[pages] = substr($0, index($0, ": ") + 2)
  count = split(substr($0, 5, index($0, ": ") - 5), words, " ")
  for (i = 1; i <= count; i++) names[pages] = names[pages] expand(words[i])
  count = split(names[pages], words, " ")
  title[pages] = words[1]
  for (i = 1; i <= count; i++) page_of[words[i]] = pages
  next
}

{ body[pages, ++lines[pages]] = $0 }

# ---- Writing ----

function put(line) { print line > file }

function end_block() {
  if (block == "code") put(".EE\n.in")
  block = ""
}

function start_part(name) {
  end_block()
  put(".SH " (part = name))
  block = "heading"
}

function put_code(line) {
  if (block != "code") put((block == "heading" ? "" : ".PP\n") ".in +2n\n.EX")
  block = "code"
  put(escape(line))
}

function refer_to(name) {
  if (name in page_of && page_of[name] != page) related[page_of[name]] = page
}

function styled(line,    mark, inner, done) {
  while (match(line, /`[^`]*`|\*[a-z_]+\*/)) {
    mark = substr(line, RSTART, 1)
    inner = substr(line, RSTART + 1, RLENGTH - 2)
    if (mark == "`") refer_to(inner)
    done = done escape(substr(line, 1, RSTART - 1)) (mark == "`" ? "\\fB" : "\\fI") escape(inner) "\\fR"
    line = substr(line, RSTART + RLENGTH)
  }
  return done escape(line)
}

function put_text(line) {
  if (block == "code") end_block()
  if (block == "") put(".PP")
  block = "text"
  put(styled(line))
}

function put_term(term) {
  end_block()
  put(".TP\n" styled(term))
  block = "text"
}

function put_settings(    i, texts, values) {
  for (i = 1; i <= entries; i++) {
    gsub(/" +"/, "", entry[i])
    split(entry[i], texts, "\"")
    values = texts[3] ~ /CHOICE/ ? texts[8] : texts[3] ~ /SWITCH/ ? "0 or 1" : \
             texts[3] ~ /BYTES/ ? "bytes, or with K, M or G" : \
             texts[3] ~ /COUNT/ ? "a whole number" : "a file, or 0"
    put_term("`" texts[2] "` (" values "; default " texts[4] ")")
    put_text(toupper(substr(texts[6], 1, 1)) substr(texts[6], 2) ".")
  }
}

# Usage lines are the synopsis, and the rest from the first empty line on are the options.
function read_help(tool,    command, line, is_option) {
  usage = options = ""
  for (command = "tools/" tool " --help"; (command | getline line) > 0;) {
    if (is_option) options = options line "\n"
    else if (line ~ /^(Usage:|      ) /) usage = usage substr(line, 8) "\n"
    is_option = is_option || line == ""
  }
  if (close(command) || !is_option) fail(command " failed")
}

function put_lines(text,    count, each, i) {
  sub(/\n$/, "", text)
  count = split(text, each, "\n")
  for (i = 1; i <= count; i++) put_code(each[i])
}

function put_synopsis(    count, each, i) {
  if (body[page, 1] ~ /^@help /) {
    read_help(substr(body[page, 1], 7))
    start_part("SYNOPSIS")
    put_lines(usage)
  } else if (title[page] in header) {
    start_part("SYNOPSIS")
    put_lines("#include <" header[title[page]] ">\n\n")
    count = split(names[page], each, " ")
    for (i = 1; i <= count; i++) {
      if (!(each[i] in prototype)) fail("no header declares " each[i])
      put_lines(prototype[each[i]])
    }
  }
}

function put_example(    i, code, is_program, source) {
  for (i = at + 1; body[page, i] ~ /^    / || (body[page, i] == "" && body[page, i + 1] ~ /^    /); i++)
    code = code substr(body[page, i], 5) "\n"
  is_program = code ~ /int main\(|\nend program/
  if (!is_program) {
    put_text("In a section, with *s* = bsp_pid() and *p* = bsp_nprocs():")
    code = "#include <assert.h>\n#include <bsp_level1.h>\n#include <bspx.h>\n" \
           "int main(void) {\nbsp_begin(bsp_nprocs());\nint s = bsp_pid(), p = bsp_nprocs();\n" \
           code "(void)s, (void)p;\nbsp_end();\n}\n"
  }
  source = "man/examples/" title[page] (code ~ /end program/ ? ".f90" : code ~ /::/ ? ".cpp" : ".c")
  printf "%s", code > source
  close(source)
}

function put_line(line) {
  if (line ~ /^[A-Z][A-Z ]*$/) {
    if (line == "COST" && options != "") { start_part("OPTIONS"); put_lines(options) }
    start_part(line)
    if (line == "EXAMPLE" && section[page] == 3) put_example()
  } else if (line == "" && block == "code" && body[page, at + 1] ~ /^    /) put_code("")
  else if (line == "") end_block()
  else if (line ~ /^    /) put_code(substr(line, 5))
  else if (line ~ /^\+ /) put_term(substr(line, 3))
  else if (line == "@settings") put_settings()
  else if (line !~ /^@help /) put_text(line)
}

function put_related(    other, list) {
  refer_to("bsp")
  for (other = 1; other <= pages; other++)
    if (related[other] == page)
      list = list (list == "" ? "" : ",\n") ".BR " title[other] " (" section[other] ")"
  start_part("SEE ALSO")
  put(list)
}

function path(name) { return "man" section[page] "/" name "." section[page] }

function write_aliases(    count, each, i) {
  count = split(names[page], each, " ")
  for (i = 2; i <= count; i++) {
    file = "man/" path(each[i])
    put(".so " path(title[page]))
    close(file)
  }
}

function write_page() {
  file = "man/" path(title[page])
  block = options = ""
  put(".TH " toupper(title[page]) " " section[page] " \"\" \"Superstep " version "\" \"Superstep\"")
  put(".nr HY 0\n.nh\n.ad l")
  start_part("NAME")
  put(replace(substr(names[page], 2), " ", ", ") " \\- " escape(summary[page]))
  put_synopsis()
  if (body[page, 1] != "SYNOPSIS") start_part("DESCRIPTION")
  for (at = 1; at <= lines[page]; at++) put_line(body[page, at])
  put_related()
  close(file)
  write_aliases()
}

END {
  if (failed) exit 1
  # `tools` lists those that this build has.
  for (page = 1; page <= pages; page++)
    if (section[page] != 1 || (tools " ") ~ ("/" title[page] " ")) write_page()
}
