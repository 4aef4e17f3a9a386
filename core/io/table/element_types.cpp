#include "core/io/table/element_types.h"

#include <cstdint>
#include <cstring>
#include <map>

namespace oscilab {
namespace {

template <class Element>
void convertElements(const char* bytes, std::span<double> values)
{
    for (double& value : values) {
        Element element{};
        std::memcpy(&element, bytes, sizeof element);
        value = static_cast<double>(element);
        bytes += sizeof element;
    }
}

} // namespace

ElementConverter findElementConverter(std::string_view typeCode)
{
    static const std::map<std::string_view, ElementConverter> converters{
        {"f2", convertElements<_Float16>},      {"f4", convertElements<float>},
        {"f8", convertElements<double>},        {"i1", convertElements<std::int8_t>},
        {"i2", convertElements<std::int16_t>},  {"i4", convertElements<std::int32_t>},
        {"i8", convertElements<std::int64_t>},  {"u1", convertElements<std::uint8_t>},
        {"u2", convertElements<std::uint16_t>}, {"u4", convertElements<std::uint32_t>},
        {"u8", convertElements<std::uint64_t>}, {"b1", convertElements<std::uint8_t>}};
    const auto converter = converters.find(typeCode);
    return converter == converters.end() ? nullptr : converter->second;
}

} // namespace oscilab
