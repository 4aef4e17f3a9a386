#include "core/base/text.h"
#include "core/io/shared_library.h"
#include "core/io/table/array_source.h"

#include <hdf5.h>

#include <algorithm>
#include <array>
#include <format>
#include <memory>

namespace oscilab {
namespace {

constexpr std::size_t maxHdf5LinkCount = 4096;
constexpr unsigned readOnlyAccess = 0; // H5F_ACC_RDONLY, whose macro calls into the library

struct Hdf5Library : SharedLibrary {
    Hdf5Library() : SharedLibrary(OSCILAB_HDF5_LIBRARY, "Reading HDF5") { H5open(); }

    // NOLINTBEGIN(readability-identifier-naming): HDF5's names
    OSCILAB_IMPORT_SYMBOL(H5open);
    OSCILAB_IMPORT_SYMBOL(H5free_memory);
    OSCILAB_IMPORT_SYMBOL(H5Eset_auto2);
    OSCILAB_IMPORT_SYMBOL(H5Idec_ref);
    OSCILAB_IMPORT_SYMBOL(H5Fopen);
    OSCILAB_IMPORT_SYMBOL(H5Lvisit);
    OSCILAB_IMPORT_SYMBOL(H5Dopen2);
    OSCILAB_IMPORT_SYMBOL(H5Dget_space);
    OSCILAB_IMPORT_SYMBOL(H5Dget_type);
    OSCILAB_IMPORT_SYMBOL(H5Dget_create_plist);
    OSCILAB_IMPORT_SYMBOL(H5Dread);
    OSCILAB_IMPORT_SYMBOL(H5Pget_layout);
    OSCILAB_IMPORT_SYMBOL(H5Pget_chunk);
    OSCILAB_IMPORT_SYMBOL(H5Pget_external_count);
    OSCILAB_IMPORT_SYMBOL(H5Sget_simple_extent_dims);
    OSCILAB_IMPORT_SYMBOL(H5Sget_simple_extent_npoints);
    OSCILAB_IMPORT_SYMBOL(H5Tcreate);
    OSCILAB_IMPORT_SYMBOL(H5Tinsert);
    OSCILAB_IMPORT_SYMBOL(H5Tget_class);
    OSCILAB_IMPORT_SYMBOL(H5Tget_size);
    OSCILAB_IMPORT_SYMBOL(H5Tget_nmembers);
    OSCILAB_IMPORT_SYMBOL(H5Tget_member_name);
    OSCILAB_IMPORT_SYMBOL(H5Tget_member_class);
    OSCILAB_IMPORT_SYMBOL(H5Tis_variable_str);
    OSCILAB_IMPORT_SYMBOL(H5Aopen);
    OSCILAB_IMPORT_SYMBOL(H5Aget_type);
    OSCILAB_IMPORT_SYMBOL(H5Aget_space);
    OSCILAB_IMPORT_SYMBOL(H5Aread);
    OSCILAB_IMPORT_SYMBOL(H5T_NATIVE_DOUBLE_g);
    // NOLINTEND(readability-identifier-naming)
};

/// Also stops HDF5 from printing errors, which is a setting of each thread.
const Hdf5Library& getHdf5Library()
{
    static const Hdf5Library library;
    library.H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
    return library;
}

/// Shares an identifier, which is negative after a failure.
class Hdf5Handle {
public:
    explicit Hdf5Handle(hid_t id)
        : id_(id), owner_(nullptr, [id](const void*) { getHdf5Library().H5Idec_ref(id); })
    {
    }

    hid_t getId() const { return id_; }

private:
    hid_t id_;
    std::shared_ptr<const void> owner_;
};

Error makeCorruptHdf5Error(const std::string& sourceName)
{
    return {std::format("Cannot read \"{}\" as HDF5.", sourceName),
            "Close the program that writes it, or save it again with gzip or no compression."};
}

/// Empty unless `dataSet` has the attribute `name` with one short string.
std::string readStringAttribute(hid_t dataSet, const char* name)
{
    const Hdf5Library& library = getHdf5Library();
    const Hdf5Handle attribute(library.H5Aopen(dataSet, name, H5P_DEFAULT));
    const Hdf5Handle type(library.H5Aget_type(attribute.getId()));
    const Hdf5Handle space(library.H5Aget_space(attribute.getId()));
    std::array<char, 256> buffer{};
    if (library.H5Tget_class(type.getId()) != H5T_STRING ||
        library.H5Sget_simple_extent_npoints(space.getId()) != 1 ||
        library.H5Tget_size(type.getId()) >= buffer.size())
        return {};
    if (library.H5Tis_variable_str(type.getId()) <= 0)
        return library.H5Aread(attribute.getId(), type.getId(), buffer.data()) < 0 ? ""
                                                                                   : buffer.data();
    char* text = nullptr;
    library.H5Aread(attribute.getId(), type.getId(), static_cast<void*>(&text));
    const std::unique_ptr<void, herr_t (*)(void*)> owner(text, library.H5free_memory);
    return text ? text : "";
}

/// `memberName` selects a member of a compound type, if it is not empty.
void readHdf5Values(hid_t dataSet, const std::string& memberName, const std::string& sourceName,
                    const ValueSink& sink)
{
    const Hdf5Library& library = getHdf5Library();
    const Hdf5Handle space(library.H5Dget_space(dataSet));
    const Hdf5Handle memberType(library.H5Tcreate(H5T_COMPOUND, sizeof(double)));
    library.H5Tinsert(memberType.getId(), memberName.c_str(), 0, *library.H5T_NATIVE_DOUBLE_g);
    std::vector<double> values(
        std::max<hssize_t>(library.H5Sget_simple_extent_npoints(space.getId()), 0));
    if (values.empty() ||
        library.H5Dread(dataSet,
                        memberName.empty() ? *library.H5T_NATIVE_DOUBLE_g : memberType.getId(),
                        H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()) < 0)
        throw makeCorruptHdf5Error(sourceName);
    sink(values);
}

/// Completes "The array ..." if the storage of `dataSet` is not read.
std::string findUnsupportedStorage(hid_t dataSet, std::size_t elementBytes)
{
    const Hdf5Library& library = getHdf5Library();
    const Hdf5Handle properties(library.H5Dget_create_plist(dataSet));
    if (library.H5Pget_layout(properties.getId()) == H5D_VIRTUAL ||
        library.H5Pget_external_count(properties.getId()) != 0)
        return "is stored in other files";
    std::array<hsize_t, H5S_MAX_RANK> chunkShape{};
    const int rank = library.H5Pget_chunk(properties.getId(), H5S_MAX_RANK, chunkShape.data());
    const double chunkBytes =
        std::ranges::fold_left(std::span(chunkShape).first(std::max(rank, 0)),
                               static_cast<double>(elementBytes), std::multiplies());
    return chunkBytes > maxDecompressedBytes
               ? std::format("has chunks over the limit of {} MiB", maxDecompressedBytes >> 20)
               : "";
}

/// Appends the data set `name`, or each member of its compound type as "name.member".
void appendHdf5Arrays(const Hdf5Handle& file, const std::string& name,
                      const std::string& sourceName, std::vector<StoredArray>& arrays)
{
    const Hdf5Library& library = getHdf5Library();
    const Hdf5Handle dataSet(library.H5Dopen2(file.getId(), name.c_str(), H5P_DEFAULT));
    if (dataSet.getId() < 0) // a group
        return;
    const Hdf5Handle type(library.H5Dget_type(dataSet.getId()));
    StoredArray array{.unit = readStringAttribute(dataSet.getId(), "units"),
                      .mayBeCompressed = true,
                      .unsupportedReason = findUnsupportedStorage(
                          dataSet.getId(), library.H5Tget_size(type.getId()))};
    if (array.unit.empty())
        array.unit = readStringAttribute(dataSet.getId(), "unit");
    if (array.unsupportedReason.empty()) { // the extent of a virtual data set opens its files
        const Hdf5Handle space(library.H5Dget_space(dataSet.getId()));
        std::array<hsize_t, H5S_MAX_RANK> shape{};
        const int rank = library.H5Sget_simple_extent_dims(space.getId(), shape.data(), nullptr);
        array.shape.assign(shape.begin(), shape.begin() + std::max(rank, 0));
        if (library.H5Sget_simple_extent_npoints(space.getId()) <= 0)
            array.shape = {0};
    }
    const auto appendArray = [&](const std::string& memberName, H5T_class_t typeClass) {
        StoredArray& added = arrays.emplace_back(array);
        added.name = memberName.empty() ? name : name + '.' + memberName;
        if (typeClass != H5T_FLOAT && typeClass != H5T_INTEGER)
            added.unsupportedReason = "is not numeric";
        added.readValues = [dataSet, memberName, sourceName](const ValueSink& sink) {
            readHdf5Values(dataSet.getId(), memberName, sourceName, sink);
        };
    };
    if (const H5T_class_t typeClass = library.H5Tget_class(type.getId());
        typeClass != H5T_COMPOUND) {
        appendArray("", typeClass);
        return;
    }
    for (int index = 0; index < library.H5Tget_nmembers(type.getId()); ++index)
        if (const std::unique_ptr<char, herr_t (*)(void*)> memberName{
                library.H5Tget_member_name(type.getId(), index), library.H5free_memory})
            appendArray(memberName.get(), library.H5Tget_member_class(type.getId(), index));
}

/// Collects hard links only, because other links may lead to other files.
herr_t collectLinkName(hid_t, const char* name, const H5L_info_t* link, void* userData) noexcept
{
    auto& names = *static_cast<std::vector<std::string>*>(userData);
    if (link->type == H5L_TYPE_HARD)
        names.emplace_back(name);
    return names.size() > maxHdf5LinkCount ? 1 : 0;
}

} // namespace

std::vector<StoredArray> listHdf5Arrays(const Path& path)
{
    const Hdf5Library& library = getHdf5Library();
    const Hdf5Handle file(library.H5Fopen(path.c_str(), readOnlyAccess, H5P_DEFAULT));
    std::vector<std::string> names;
    if (library.H5Lvisit(file.getId(), H5_INDEX_NAME, H5_ITER_INC, collectLinkName, &names) < 0)
        throw makeCorruptHdf5Error(path.string());
    if (names.size() > maxHdf5LinkCount)
        throw Error(std::format("\"{}\" exceeds the limit of {} groups and data sets.",
                                path.string(), maxHdf5LinkCount),
                    "Save the table in a file of its own.");
    std::vector<StoredArray> arrays;
    for (const std::string& name : names)
        appendHdf5Arrays(file, name, path.string(), arrays);
    return arrays;
}

} // namespace oscilab
