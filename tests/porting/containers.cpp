// Fills C++ objects in main, and checks and changes them on every process.
#include "expect.h"

#include <bsp.h>
#include <deque>
#include <forward_list>
#include <fstream>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <random>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

namespace {
const char *const longText = "a text too long to lie inside the string itself";

struct Shape {
  virtual ~Shape() = default;
  virtual size_t corners() const = 0;
};

struct Polygon : Shape {
  std::vector<int> points = {1, 2, 3};
  size_t corners() const override { return points.size(); }
};

struct Settings {
  static int shared;
  std::string name;
  std::vector<bool> bits;
};
int Settings::shared;

std::vector<double> sizedEarly(4);
std::vector<std::vector<int>> rows;
std::vector<std::string> words;
std::string shortString, longString;
std::map<std::string, std::vector<int>> byName;
std::set<int> numbers, empty;
std::unordered_map<int, std::string> byNumber;
std::list<std::string> list;
std::forward_list<std::string> forwardList;
std::deque<std::string> deque;
std::unique_ptr<Shape> shape;
std::shared_ptr<std::string> shared;
std::function<int(int)> function;
std::function<size_t()> largeFunction;
std::mt19937 generator; // NOLINT(cert-msc32-c,cert-msc51-cpp)
std::mt19937::result_type nextDraw;
struct Tagged {
  bool isText;
  union {
    double number;
    const char *text;
  };
} tagged[2];
Settings settings;
std::string *array;
std::ofstream stream;
std::unique_ptr<FILE, int (*)(FILE *)> closedAtExit(nullptr, fclose);

std::vector<int> &singleton() {
  static std::vector<int> instance(1, 1);
  return instance;
}

void fill() {
  sizedEarly[3] = 1.5;
  rows.assign(3, std::vector<int>(50000, 4));
  words = {"short", longText};
  shortString = "short";
  longString = longText;
  for (int i = 0; i < 100; i++) {
    byName[longText + std::to_string(i)] = {i};
    numbers.insert(i);
    byNumber[i] = longText;
    deque.emplace_back(longText);
  }
  list = {"short", longText};
  forwardList = {longText, "short"};
  shape.reset(new Polygon);
  shared = std::make_shared<std::string>(longText);
  int offset = 5;
  function = [offset](int x) { return x + offset; };
  largeFunction = [sizes = std::vector<size_t>{7, 8}] { return sizes[1]; };
  generator.seed(std::random_device()());
  nextDraw = std::mt19937(generator)();
  tagged[0].number = 2.5;
  tagged[1].isText = true;
  tagged[1].text = longString.c_str();
  settings = {longText, {true, false, true}};
  Settings::shared = 6;
  array = new std::string[3]{"a", "b", longText};
  singleton().push_back(2);
}

void check() {
  EXPECT(sizedEarly[3] == 1.5 && rows.size() == 3 && rows[2].back() == 4);
  EXPECT(words[0] == "short" && words[1] == longText);
  EXPECT(shortString == "short" && longString == longText);
  for (int i = 0; i < 100; i++) {
    EXPECT(byName.at(longText + std::to_string(i)).at(0) == i && numbers.count(i));
    EXPECT(byNumber.at(i) == longText && deque.at(static_cast<size_t>(i)) == longText);
  }
  EXPECT(empty.begin() == empty.end() && list.front() == "short" && list.back() == longText);
  EXPECT(forwardList.front() == longText && shape->corners() == 3 && *shared == longText);
  EXPECT(function(1) == 6 && settings.name == longText && settings.bits[2]);
  EXPECT(Settings::shared == 6 && array[0] == "a" && array[2] == longText);
  EXPECT(largeFunction() == 8 && std::mt19937(generator)() == nextDraw);
  EXPECT(tagged[0].number == 2.5 && tagged[1].isText && tagged[1].text == longString.c_str());
  EXPECT(singleton().size() == 2);
}

void spmd() {
  bsp_begin(bsp_nprocs());
  check();
  if (bsp_pid() != 0) { // What arrived can be grown and freed like any other memory.
    rows[0].resize(200000);
    longString += longString;
    byName.clear();
    byNumber.rehash(1000);
    list.pop_front();
    shared.reset();
    shape.reset();
  }
  puts("ok");
  bsp_end();
}
} // namespace

int main(int argc, char **argv) {
  bsp_init(spmd, argc, argv);
  fill();
  closedAtExit.reset(tmpfile());
  if (argc > 1) stream.open(argv[1]);
  spmd();
  spmd();
  delete[] array;
}
