// One end of a measured stream through ADIOS2's SST. StreamDriver.java is the same for jadios, and describes the values.
// Usage: sst_driver NAME ELEMENTS STEPS ROUNDS KEY=VALUE... write|read
#include <adios2.h>
#include <mpi.h>

#include <chrono>
#include <iostream>
#include <numeric>

using std::string;

void send(adios2::IO &io, const string &name, size_t elements, int steps) {
    std::vector<double> values(elements);
    std::iota(values.begin(), values.end(), 0.);
    auto variable = io.DefineVariable<double>("v", {elements}, {0}, {elements});
    adios2::Engine out = io.Open(name, adios2::Mode::Write);
    for (int step = 0; step < steps; step++) {
        values.back() = step;
        out.BeginStep();
        out.Put(variable, values.data());
        out.EndStep();
    }
    out.Close();
}

void receive(adios2::IO &io, const string &name, size_t elements, int steps, int rounds) {
    std::vector<double> values(elements);
    adios2::Engine in = io.Open(name, adios2::Mode::Read);
    for (int round = 0; round < rounds; round++) {
        auto start = std::chrono::steady_clock::now();
        for (int step = round * steps; step < (round + 1) * steps; step++) {
            in.BeginStep();
            in.Get(io.InquireVariable<double>("v"), values.data());
            in.EndStep();
            if (values.back() != step) throw std::runtime_error("a step has a wrong value");
        }
        std::cout << std::chrono::nanoseconds(std::chrono::steady_clock::now() - start).count() << "\n";
    }
    in.Close();
    for (size_t i = 0; i + 1 < elements; i++)
        if (values[i] != i) throw std::runtime_error("the last step has wrong values");
}

int main(int argc, char **argv) {
    MPI_Init(&argc, &argv);
    {
        std::vector<string> words(argv, argv + argc);
        adios2::ADIOS adios(MPI_COMM_WORLD);
        adios2::IO io = adios.DeclareIO("stream");
        io.SetEngine("SST");
        for (int i = 5; i < argc - 1; i++) {
            size_t sign = words[i].find('=');
            io.SetParameter(words[i].substr(0, sign), words[i].substr(sign + 1));
        }
        if (words.back() == "write")
            send(io, words[1], stoull(words[2]), stoi(words[3]) * stoi(words[4]));
        else
            receive(io, words[1], stoull(words[2]), stoi(words[3]), stoi(words[4]));
    }
    MPI_Finalize();
}
