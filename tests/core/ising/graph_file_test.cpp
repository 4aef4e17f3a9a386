#include "core/io/numeric_table.h"
#include "core/ising/graph_file.h"
#include "tests/support/testing.h"

#include <algorithm>
#include <fstream>

namespace oscilab::testing {

class GraphFileTest : public QObject {
    Q_OBJECT

    ising::Graph readText(const std::string& text)
    {
        std::ofstream(directory_ / "graph.txt", std::ios::binary) << text;
        ising::Graph graph = ising::readGraphFile(directory_ / "graph.txt").graph;
        std::ranges::sort(graph.edges, {},
                          [](const auto& edge) { return std::pair(edge.from, edge.to); });
        return graph;
    }

    TemporaryDirectory directory_;

private slots:
    void readsOneGraphFromEveryFormat()
    {
        const std::vector<ising::Edge> expected{{0, 1, 1}, {1, 2, -2}, {2, 3, 0.5}};
        for (const char* text :
             {"4 3\n1 2 1\n2 3 -2\n3 4 0.5\n", "4 3 \r\n1\t2 1\r\n\r\n3 2 -2\r\n3 4 0,5",
              "c a, b\np edge 4 3\ne 1 2\ne 2 3 -2\ne 3 4 .5\n",
              "%%MatrixMarket matrix coordinate real symmetric\n4 4 3\n2 1 1\n3 2 -2\n4 3 0.5\n",
              "# from 0\n0 1 1\n1 2 -2\n2 3 0.5\n1 0 1\n3 3 7\n", "1,2,1\r2,3,-2\r3,4,0.5\r",
              "\xEF\xBB\xBFsource;target;weight\n1;2;1\n2;3;-2\n3;4;0,5\n",
              "from,to,weight\nNew York,\"Paris, TX\",1\n\"Paris, TX\",Rome,-2\nRome,Oslo,0.5\n",
              "1000000 2000000 1\n2000000 3000000 -2\n3000000 4000000 0.5\n",
              "0 1 0 0\n1 0 -2 0\n0 -2 0 0.5\n0 0 0.5 0\n",
              ",a,b,c,d\na,0,1,0,0\nb,0,0,-2,0\nc,0,0,0,0.5\nd,0,0,0,0\n"}) {
            const ising::Graph graph = readText(text);
            QVERIFY2(graph.vertexCount == 4 && graph.edges == expected, text);
        }
        writeNumericTable(directory_ / "graph.npy", Matrix{{0, 3}, {3, 0}});
        QVERIFY(ising::readGraphFile(directory_ / "graph.npy").graph ==
                ising::Graph(2, {{0, 1, 3}}));
    }

    void distinguishesSmallMatricesAndHeadersFromEdges()
    {
        QCOMPARE(readText("0 1 0\n1 0 1\n0 1 0\n").edges.size(), 2U);
        QCOMPARE(readText("1 2 1\n2 3 1\n1 3 1\n").edges.size(), 3U);
        QCOMPARE(readText("1 2\n2 3\n3 4\n").edges.size(), 3U);
        QCOMPARE(readText("5 2\n1 2\n2 3\n").vertexCount, 5);
        QCOMPARE(readText("p edge 2 2\ne 1 2\ne 2 1\n").edges.size(), 1U);
        QCOMPARE(readText("b a\na c\n").vertexNames, std::vector<std::string>({"b", "a", "c"}));
    }

    void namesLineOfMalformedFile()
    {
        for (const auto& [text, expected] :
             {std::pair{"3 2\n1 2 1\n2 4 1\n", "line 3 has the vertex \"4\""},
              {"3 2\n1 2 1\n\n2 3 x\n", "line 4 has the weight \"x\""},
              {"3 3\n1 2 1\n2 3 1\n", "line 1 declares 3 edges, but the file has 2"},
              {"p edge 3 2\ne 1 2\ne 2\n", "line 3 is not an edge"},
              {"p edge 3 1\nx 1 2\n", "line 2 is not a DIMACS"},
              {"1 2 1\n2 1 3\n", "line 2 repeats an edge"},
              {"1,2\n2,3\n3,-1\n", "line 3 has the vertex"},
              {"1 2 1\n2 3 nan\n", "line 2 has the weight"},
              {"0 1 0 0\n2 0 0 0\n0 0 0 0\n0 0 0 0\n", "not symmetric"},
              {"# nothing\n", "contains no graph"},
              {"100001 1\n1 2 1\n", "The limit is 100000"}})
            OSCILAB_VERIFY_THROWS(expected, readText(text));
    }
};

OSCILAB_TEST(GraphFileTest)

} // namespace oscilab::testing

#include "graph_file_test.moc"
