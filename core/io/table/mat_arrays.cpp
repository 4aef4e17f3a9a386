#include "core/base/text.h"
#include "core/io/shared_library.h"
#include "core/io/table/array_source.h"
#include "core/io/table/element_types.h"

#include <matio.h>

#include <algorithm>
#include <format>
#include <map>
#include <memory>

namespace oscilab {
namespace {

constexpr std::size_t maxMatArrayCount = 4096;
constexpr std::size_t maxStructDepth = 4;

struct MatioLibrary : SharedLibrary {
    MatioLibrary() : SharedLibrary(OSCILAB_MATIO_LIBRARY, "Reading .mat") {}

    // NOLINTBEGIN(readability-identifier-naming): matio's names
    OSCILAB_IMPORT_SYMBOL(Mat_Open);
    OSCILAB_IMPORT_SYMBOL(Mat_Close);
    OSCILAB_IMPORT_SYMBOL(Mat_VarReadNextInfo);
    OSCILAB_IMPORT_SYMBOL(Mat_VarReadDataAll);
    OSCILAB_IMPORT_SYMBOL(Mat_VarReadInfo);
    OSCILAB_IMPORT_SYMBOL(Mat_VarFree);
    OSCILAB_IMPORT_SYMBOL(Mat_VarGetNumberOfFields);
    OSCILAB_IMPORT_SYMBOL(Mat_VarGetStructFieldByIndex);
    // NOLINTEND(readability-identifier-naming)
};

const MatioLibrary& getMatioLibrary()
{
    static const MatioLibrary library;
    return library;
}

using MatVariable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

/// A variable, or a field within it.
struct MatLocation {
    std::shared_ptr<mat_t> file;
    std::string sourceName;
    std::string variableName;
    std::vector<std::size_t> fieldIndices;
};

Error makeCorruptMatError(const std::string& sourceName)
{
    return {
        std::format("\"{}\" is not a valid MATLAB file, or memory is insufficient.", sourceName),
        "Save or copy it again."};
}

/// Returns NumPy's code for the elements of `variable`; empty if they are not numbers.
std::string_view getMatTypeCode(const matvar_t& variable)
{
    static const std::map<matio_classes, std::string_view> codes{
        {MAT_C_DOUBLE, "f8"}, {MAT_C_SINGLE, "f4"}, {MAT_C_INT8, "i1"},  {MAT_C_UINT8, "u1"},
        {MAT_C_INT16, "i2"},  {MAT_C_UINT16, "u2"}, {MAT_C_INT32, "i4"}, {MAT_C_UINT32, "u4"},
        {MAT_C_INT64, "i8"},  {MAT_C_UINT64, "u8"}};
    const auto code = codes.find(variable.class_type);
    return code == codes.end() ? "" : code->second;
}

void readMatValues(const MatLocation& location, const ValueSink& sink)
{
    const MatioLibrary& library = getMatioLibrary();
    const MatVariable root(
        library.Mat_VarReadInfo(location.file.get(), location.variableName.c_str()),
        library.Mat_VarFree);
    matvar_t* variable = root.get();
    for (const std::size_t index : location.fieldIndices)
        variable = variable ? library.Mat_VarGetStructFieldByIndex(variable, index, 0) : nullptr;
    if (!variable || getMatTypeCode(*variable).empty() || variable->isComplex ||
        library.Mat_VarReadDataAll(location.file.get(), variable) != 0 || !variable->data)
        throw makeCorruptMatError(location.sourceName);

    const std::string_view typeCode = getMatTypeCode(*variable);
    const auto elementBytes = static_cast<std::size_t>(typeCode[1] - '0');
    std::string_view bytes(static_cast<const char*>(variable->data), variable->nbytes);
    std::vector<double> values;
    do {
        values.resize(std::min<std::size_t>(bytes.size() / elementBytes, 1 << 13));
        findElementConverter(typeCode)(bytes.begin(), values);
        bytes.remove_prefix(values.size() * elementBytes);
    } while (!values.empty() && sink(values));
}

/// Appends `variable`, or the fields of a scalar structure as "name.field".
void appendMatArrays(matvar_t& variable, const std::string& name, const MatLocation& location,
                     std::vector<StoredArray>& arrays)
{
    const MatioLibrary& library = getMatioLibrary();
    if (arrays.size() == maxMatArrayCount)
        throw Error(std::format("\"{}\" exceeds the limit of {} arrays.", location.sourceName,
                                maxMatArrayCount),
                    "Save the table in a file of its own.");
    StoredArray array{
        .name = toPrintableText(name), .isColumnMajor = true, .mayBeCompressed = true};
    if (variable.dims)
        array.shape.assign(variable.dims, variable.dims + variable.rank);
    if (variable.class_type == MAT_C_STRUCT && array.shape == std::vector<std::size_t>{1, 1} &&
        location.fieldIndices.size() < maxStructDepth) {
        for (std::size_t index = 0; index < library.Mat_VarGetNumberOfFields(&variable); ++index) {
            MatLocation fieldLocation = location;
            fieldLocation.fieldIndices.push_back(index);
            if (matvar_t* field = library.Mat_VarGetStructFieldByIndex(&variable, index, 0);
                field && field->name)
                appendMatArrays(*field, name + '.' + field->name, fieldLocation, arrays);
        }
        return;
    }
    if (getMatTypeCode(variable).empty())
        array.unsupportedReason = "is not a dense numeric array";
    else if (variable.isComplex)
        array.unsupportedReason = "is complex";
    array.readValues = [location](const ValueSink& sink) { readMatValues(location, sink); };
    arrays.push_back(std::move(array));
}

} // namespace

std::vector<StoredArray> listMatArrays(const Path& path)
{
    const MatioLibrary& library = getMatioLibrary();
    mat_t* openFile = library.Mat_Open(path.c_str(), MAT_ACC_RDONLY);
    if (!openFile)
        throw makeCorruptMatError(path.string());
    const std::shared_ptr<mat_t> file(openFile, library.Mat_Close);
    std::vector<StoredArray> arrays;
    while (const MatVariable variable{library.Mat_VarReadNextInfo(openFile), library.Mat_VarFree})
        if (variable->name && *variable->name) // the unnamed variable holds MATLAB's objects
            appendMatArrays(*variable, variable->name, {file, path.string(), variable->name},
                            arrays);
    return arrays;
}

} // namespace oscilab
