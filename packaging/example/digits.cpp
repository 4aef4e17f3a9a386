#include <core/speech/recogniser.h>
#include <iostream>

int main(int argc, char** argv)
{
    const auto model = oscilab::speech::starterModel();
    for (int i = 1; i < argc; ++i)
        for (const auto& word : recogniseFile(model, oscilab::AudioReader(argv[i])))
            std::cout << (word.sure ? word.label : "?") << '\n';
}
