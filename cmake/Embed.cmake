# Writes OUTPUT, a C++ file that defines getResources() from the list FILES.
set(entries "")
foreach(name IN LISTS FILES)
    file(SIZE "${name}" size)
    file(READ "${name}" hex HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND entries "        {\"${name}\", {\"${escaped}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"core/assets/assets.h\"

const std::map<std::string_view, std::string_view>& oscilab::getResources()
{
    static const std::map<std::string_view, std::string_view> files{
${entries}    };
    return files;
}
")
