#include "core/io/table/workbook.h"

#include "core/base/numbers.h"
#include "core/base/text.h"
#include "core/io/table/cell_parser.h"
#include "core/io/table/xml_parser.h"

#include <algorithm>
#include <chrono>
#include <format>
#include <map>
#include <ranges>
#include <set>
#include <utility>

namespace oscilab {
namespace {

constexpr std::size_t maxWorksheetTextBytes = 128 << 20;
constexpr std::size_t maxWorkbookEntryCount = 1 << 16; ///< of sheets, relationships or styles

/// True if the number format `code` has a date or time field outside quotes and brackets.
bool isDateFormatCode(std::string_view code)
{
    char closing = 0;
    for (const char c : code) {
        if (closing != 0)
            closing = c == closing || closing == '\\' ? '\0' : closing;
        else if (c == '"' || c == '[' || c == '\\')
            closing = c == '[' ? ']' : c;
        else if (std::string_view("ydhsYDHS").contains(c))
            return true;
    }
    return false;
}

class WorkbookReader {
public:
    struct Sheet {
        std::string name;
        std::string entryName;
    };
    struct SheetText {
        std::string csv;
        std::size_t numberCount = 0;
        std::size_t maxRowCellCount = 0;
    };

    WorkbookReader(const ZipArchive& archive, const std::string& sourceName)
        : archive_(archive), sourceName_(sourceName)
    {
        std::map<std::string, std::string, std::less<>> entryNames;
        parseEntry(
            "xl/_rels/workbook.xml.rels", {[&](const XmlElement& element) {
                const std::string target(element.getAttribute("Target"));
                if (element.name == "Relationship" && entryNames.size() < maxWorkbookEntryCount)
                    entryNames.emplace(element.getAttribute("Id"),
                                       target.starts_with('/') ? target.substr(1) : "xl/" + target);
            }});
        parseEntry(workbookEntryName, {[&](const XmlElement& element) {
                       const std::string_view uses1904 = element.getAttribute("date1904");
                       uses1904Epoch_ |= uses1904 == "1" || uses1904 == "true";
                       if (const auto entry = entryNames.find(element.getAttribute("id"));
                           element.name == "sheet" && entry != entryNames.end())
                           sheets_.push_back({std::string(element.getAttribute("name")),
                                              entryNames.extract(entry).mapped()});
                   }});
        readSharedStrings();
        readDateStyles();
    }

    const std::vector<Sheet>& getSheets() const { return sheets_; }

    SheetText convertSheet(const Sheet& sheet) const
    {
        SheetText result;
        std::string& csv = result.csv;
        std::size_t rowNumber = 1;
        std::size_t columnIndex = 0;
        std::size_t rowCellCount = 0;
        std::string type;
        std::string value;
        bool isDate = false;
        const auto appendPadding = [&](std::size_t& position, std::size_t target, char padding) {
            const std::size_t count = std::max(position, target) - position;
            checkSize(csv.size() + std::min(count, maxWorksheetTextBytes + 1));
            csv.append(count, padding);
            position += count;
        };
        const auto onStart = [&](const XmlElement& element) {
            const std::string_view reference = element.getAttribute("r");
            if (element.name == "row") {
                appendPadding(rowNumber, parseIndex(reference), '\n');
                columnIndex = rowCellCount = 0;
            } else if (element.name == "c") {
                appendPadding(columnIndex, parseColumnIndex(reference), ',');
                type = element.getAttribute("t");
                isDate = dateStyles_.contains(parseIndex(element.getAttribute("s")));
                value.clear();
            }
        };
        const auto onEnd = [&](std::string_view name, std::string_view text) {
            if (name == "v" || name == "t") {
                checkSize(value.size());
                value += text;
            } else if (name == "c") {
                result.numberCount += isNumberCell(type, value) ? 1 : 0;
                rowCellCount += value.empty() ? 0 : 1;
                result.maxRowCellCount = std::max(result.maxRowCellCount, rowCellCount);
                csv += formatCell(type, value, isDate);
                appendPadding(columnIndex, columnIndex + 1, ',');
            } else if (name == "row") {
                if (csv.ends_with(','))
                    csv.pop_back();
                appendPadding(rowNumber, rowNumber + 1, '\n');
            }
        };
        parseEntry(sheet.entryName, {onStart, onEnd});
        return result;
    }

private:
    static std::size_t parseIndex(std::string_view text)
    {
        return std::max<std::int64_t>(parsePlainInteger(text).value_or(0), 0);
    }

    /// Returns 27 for "AB3".
    static std::size_t parseColumnIndex(std::string_view reference)
    {
        std::size_t number = 0;
        for (const char c : reference.substr(0, 3))
            if (c >= 'A' && c <= 'Z')
                number = 26 * number + (c - 'A' + 1);
        return std::max<std::size_t>(number, 1) - 1;
    }

    void checkSize(std::size_t byteCount) const
    {
        if (byteCount > maxWorksheetTextBytes)
            throw makeSizeLimitError(sourceName_, maxWorksheetTextBytes);
    }

    /// Does nothing if the entry does not exist.
    void parseEntry(const std::string& entryName, const XmlHandlers& handlers) const
    {
        if (std::ranges::contains(archive_.getEntryNames(), entryName))
            parseXml(archive_.makeStreamFactory(entryName)(), handlers, sourceName_);
    }

    void readSharedStrings()
    {
        std::size_t byteCount = 0;
        bool isPhonetic = false; // a reading aid, not part of the text
        const auto onStart = [&](const XmlElement& element) {
            isPhonetic |= element.name == "rPh";
            if (element.name == "si") {
                checkSize(byteCount += 2 * sizeof(std::string));
                sharedStrings_.emplace_back();
            }
        };
        const auto onEnd = [&](std::string_view name, std::string_view text) {
            isPhonetic &= name != "rPh";
            if (name == "t" && !isPhonetic && !sharedStrings_.empty()) {
                checkSize(byteCount += text.size());
                sharedStrings_.back() += text;
            }
        };
        parseEntry("xl/sharedStrings.xml", {onStart, onEnd});
    }

    void readDateStyles()
    {
        std::set<std::size_t> dateFormats{14, 15, 16, 17, 18, 19,
                                          20, 21, 22, 45, 46, 47}; // built in
        bool isCellStyleList = false;
        std::size_t styleIndex = 0;
        const auto onStart = [&](const XmlElement& element) {
            const std::size_t format = parseIndex(element.getAttribute("numFmtId"));
            isCellStyleList |= element.name == "cellXfs";
            if (element.name == "numFmt" && dateFormats.size() < maxWorkbookEntryCount &&
                isDateFormatCode(element.getAttribute("formatCode")))
                dateFormats.insert(format);
            if (element.name == "xf" && isCellStyleList && styleIndex < maxWorkbookEntryCount) {
                if (dateFormats.contains(format))
                    dateStyles_.insert(styleIndex);
                ++styleIndex;
            }
        };
        parseEntry("xl/styles.xml", {onStart});
    }

    std::string_view getCellText(std::string_view type, std::string_view value) const
    {
        if (type != "s" || value.empty())
            return value;
        if (parseIndex(value) >= sharedStrings_.size())
            throw Error(std::format("\"{}\" refers to a missing string.", sourceName_),
                        "Open it in a spreadsheet program, and save it again.");
        return sharedStrings_[parseIndex(value)];
    }

    bool isNumberCell(std::string_view type, std::string_view value) const
    {
        return classifyCell(getCellText(type, value)) == CellKind::Number;
    }

    std::string formatCell(std::string_view type, std::string_view value, bool isDate) const
    {
        const auto number = type.empty() || type == "n" ? parseNumber(value) : std::nullopt;
        if (number && isDate && *number >= 0 && *number < 1e6) {
            using namespace std::chrono;
            const sys_days epoch = uses1904Epoch_ ? 1904y / 1 / 1 : 1899y / 12 / 30;
            const auto time = epoch + round<milliseconds>(duration<double, days::period>(*number));
            if (*number < 1)
                return std::format("{:%T}", time);
            return time == floor<days>(time) ? std::format("{:%F}", time)
                                             : std::format("{:%F %T}", time);
        }
        if (number)
            return std::string(value);
        std::string quoted = "\"";
        for (const char c : getCellText(type, value))
            quoted.append(c == '"' ? 2 : 1, c == '\n' || c == '\r' ? ' ' : c);
        return quoted + '"';
    }

    const ZipArchive& archive_;
    const std::string& sourceName_;
    std::vector<Sheet> sheets_;
    std::vector<std::string> sharedStrings_;
    std::set<std::size_t> dateStyles_;
    bool uses1904Epoch_ = false;
};

} // namespace

std::string convertWorksheetToCsv(const ZipArchive& archive, const std::string& sheetName,
                                  const std::string& sourceName)
{
    const WorkbookReader reader(archive, sourceName);
    std::vector<std::string> names;
    std::vector<std::string> candidateNames;
    std::string csv;
    int maxRank = 0;
    for (const WorkbookReader::Sheet& sheet : reader.getSheets()) {
        names.push_back(quoteCell(sheet.name));
        if (!sheetName.empty() && toLowerCase(sheet.name) != toLowerCase(sheetName))
            continue;
        WorkbookReader::SheetText text = reader.convertSheet(sheet);
        // A table of numbers outranks a table of text, which outranks notes and an empty sheet.
        const int rank = text.numberCount > 1
                             ? 3
                             : static_cast<int>(std::min<std::size_t>(text.maxRowCellCount, 2));
        if (rank > maxRank) {
            maxRank = rank;
            candidateNames.clear();
            csv = std::move(text.csv);
        }
        if (rank == maxRank && rank > 0)
            candidateNames.push_back(names.back());
        if (candidateNames.size() > 1 && rank == 3)
            break;
    }
    if (candidateNames.size() > 1)
        throw Error(std::format("\"{}\" has a table in several sheets: {}.", sourceName,
                                joinText(candidateNames, ", ")),
                    "Select one with --sheet NAME.");
    if (candidateNames.empty() && !sheetName.empty())
        throw Error(
            std::format("\"{}\" has no table in a sheet {}.", sourceName, quoteCell(sheetName)),
            std::format("Select from {}.", joinText(names, ", ")));
    return csv;
}

} // namespace oscilab
