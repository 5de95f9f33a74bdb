#include "tools/ringsmith/explain/Html.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

#include <array>
#include <cmath>

namespace ringsmith {
namespace {

constexpr double kLeft = 56;
constexpr double kRight = 740;
constexpr double kTop = 40;
constexpr double kBottom = 240;
/// From Okabe and Ito's palette, which most colour-blind readers can tell apart.
constexpr std::array kColours = {"#0072b2", "#d55e00", "#009e73"};

/// The least of 1, 2, 5, 10, 20, ... times a power of ten that splits `range` in `parts` or fewer.
double tickStep(double range, double parts) {
  const double power = std::pow(10, std::floor(std::log10(range / parts)));
  for (const double factor : {1, 2, 5})
    if (factor * power * parts >= range)
      return factor * power;
  return 10 * power;
}

std::string label(double x, double y, const char *anchor, std::string_view text,
                  const char *colour = "currentColor") {
  return llvm::formatv(R"(<text x="{0:F1}" y="{1:F1}" text-anchor="{2}" fill="{3}">{4}</text>)", x,
                       y, anchor, colour, escape(text));
}

} // namespace

std::string escape(std::string_view text) {
  std::string valid = llvm::json::isUTF8(text) ? std::string(text) : llvm::json::fixUTF8(text);
  std::ranges::replace_if(valid, [](unsigned char c) { return c < ' '; }, ' ');
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  llvm::printHTMLEscaped(valid, stream);
  return escaped;
}

std::string element(const std::string &tag, std::string_view text) {
  return "<" + tag + ">" + escape(text) + "</" + tag + ">\n";
}

std::string table(const std::vector<std::vector<std::string>> &rows, size_t firstNumeric) {
  std::string html = "<table>\n";
  for (const std::vector<std::string> &row : rows) {
    html += "<tr>";
    for (const auto [column, cell] : llvm::enumerate(row))
      html += llvm::formatv("<{0}{1}>{2}</{0}>", &row == rows.data() ? "th" : "td",
                            column >= firstNumeric ? " class=\"number\"" : "", escape(cell));
    html += "</tr>\n";
  }
  return html + "</table>\n";
}

std::string plotByLevel(const std::string &unit, const std::vector<Series> &series) {
  uint32_t mostLimbs = 2;
  double highest = 1e-9;
  for (const Series &line : series)
    for (const auto &[limbs, value] : line.points) {
      mostLimbs = std::max(mostLimbs, limbs);
      highest = std::max(highest, value);
    }
  const double step = tickStep(highest, 5);
  const auto ticks = static_cast<int>(std::ceil(highest / step));
  auto x = [&](uint32_t limbs) {
    return kRight - (kRight - kLeft) * (limbs - 1) / (mostLimbs - 1);
  };
  auto y = [&](double value) { return kBottom - (kBottom - kTop) * value / (ticks * step); };

  std::string svg =
      R"(<svg viewBox="0 0 760 284" role="img">)" + element("title", unit + " by level");
  for (int tick = 0; tick <= ticks; ++tick) {
    svg +=
        llvm::formatv(R"(<path class="grid" d="M{0} {1:F1}H{2}"/>)", kLeft, y(tick * step), kRight);
    svg += label(kLeft - 10, y(tick * step) + 4, "end",
                 llvm::formatv("{0}", llvm::format("%g", tick * step)).str());
  }
  const auto stride = static_cast<uint32_t>(std::max(1.0, tickStep(mostLimbs, 12)));
  for (uint32_t limbs = stride; limbs <= mostLimbs; limbs += stride)
    svg += label(x(limbs), kBottom + 18, "middle", std::to_string(limbs));
  svg += label((kLeft + kRight) / 2, kBottom + 38, "middle", "limbs left, from inputs to outputs");
  svg += label(kLeft - 10, 18, "end", unit);
  for (const auto [index, line] : llvm::enumerate(series)) {
    const char *colour = kColours[index % kColours.size()];
    svg +=
        label(kLeft + 20 + 220 * static_cast<double>(index), 18, "start", "● " + line.name, colour);
    std::string points;
    for (const auto &[limbs, value] : line.points) {
      points += llvm::formatv("{0:F1},{1:F1} ", x(limbs), y(value));
      svg += llvm::formatv(R"(<circle cx="{0:F1}" cy="{1:F1}" r="2.5" fill="{2}"/>)", x(limbs),
                           y(value), colour);
    }
    svg += llvm::formatv(R"(<polyline fill="none" stroke="{0}" points="{1}"/>)", colour, points);
  }
  return svg + "</svg>\n";
}

} // namespace ringsmith
