// One rank of the ADIOS2 driver. It runs the commands that DriverCommand.java describes, with the arguments there.
#include <adios2.h>
#include <mpi.h>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <optional>
#include <stdexcept>

namespace {

struct Transfer {
    size_t variable, step, stepCount;
    adios2::Dims start, count;
    std::vector<double> data;
};

void require(bool condition, const std::string &action) {
    if (!condition) throw std::runtime_error("cannot " + action);
}

// The same clock as Java's System.nanoTime.
int64_t now() {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

std::string name(size_t variable) { return "v" + std::to_string(variable); }

adios2::Dims dims(std::istream &in, size_t ndim) {
    adios2::Dims result(ndim);
    for (size_t &extent : result) in >> extent;
    return result;
}

adios2::Params pairs(std::istream &in) {
    adios2::Params result;
    size_t count;
    in >> count;
    for (std::string key; count > 0; count--) {
        in >> key;
        in >> result[key];
    }
    return result;
}

void syncToDisk(const std::filesystem::path &path) {
    int file = open(path.c_str(), O_RDONLY);
    require(file >= 0 && fsync(file) == 0 && close(file) == 0, "sync " + path.string());
}

class Driver {
public:
    // PlanFile.java describes the plan.
    Driver(std::istream &plan, std::string dataset, bool parallel) : dataset(dataset), parallel(parallel) {
        size_t ranks, ndim, transferCount;
        plan >> ranks >> engine >> operation >> split >> access >> put >> variableCount >> steps >> ndim;
        shape = dims(plan, ndim);
        parameters = pairs(plan);
        operationParameters = pairs(plan);
        if (operation == "blosc") operationParameters["nthreads"] = "2";
        plan >> transferCount;
        transfers.resize(transferCount);
        for (Transfer &t : transfers) {
            plan >> t.variable >> t.step >> t.stepCount;
            t.start = dims(plan, ndim);
            t.count = dims(plan, ndim);
            size_t length = t.stepCount;
            for (size_t extent : t.count) length *= extent;
            t.data.resize(length);
        }
        if (access == "COUNT_ABOVE") {
            uint64_t bits;
            plan >> bits;
            std::memcpy(&threshold, &bits, sizeof bits);
        }
        require(bool(plan), "read the plan");
        mode = put == "IMMEDIATE" ? adios2::Mode::Sync : adios2::Mode::Deferred;
    }

    void load(const std::string &rawFile) {
        std::ifstream in(rawFile, std::ios::binary);
        for (Transfer &t : transfers) in.read(reinterpret_cast<char *>(t.data.data()), t.data.size() * sizeof(double));
        require(bool(in), "read " + rawFile);
    }

    void clear() {
        for (Transfer &t : transfers) std::fill(t.data.begin(), t.data.end(), NAN);
    }

    // The same hash as ValueDigest.java.
    int64_t digest() const {
        uint64_t hash = 0, index = 0, bits;
        auto add = [&](const std::vector<double> &values) {
            for (double value : values) {
                std::memcpy(&bits, &value, sizeof bits);
                bits += index++ * 0x9E3779B97F4A7C15u;
                hash += (bits ^ bits >> 32) * 0x9E3779B97F4A7C15u;
            }
        };
        add(answers);
        for (size_t i = 0; answers.empty() && i < transfers.size(); i++) add(transfers[i].data);
        return int64_t(hash);
    }

    int64_t largestError(const std::string &rawFile) const {
        std::ifstream in(rawFile, std::ios::binary);
        double largest = 0;
        for (const Transfer &t : transfers) {
            std::vector<double> original(t.data.size());
            in.read(reinterpret_cast<char *>(original.data()), original.size() * sizeof(double));
            for (size_t i = 0; i < original.size(); i++) {
                double error = std::abs(t.data[i] - original[i]);
                if (error > largest || std::isnan(error)) largest = error;
            }
        }
        require(bool(in), "read " + rawFile);
        int64_t bits;
        std::memcpy(&bits, &largest, sizeof bits);
        return bits;
    }

    int64_t write() {
        adios2::IO io = output();
        int64_t start = startTogether();
        adios2::Engine out = io.Open(dataset, adios2::Mode::Write);
        for (size_t step = 0; step < steps; step++) {
            beginAndPut(out, step);
            out.EndStep();
        }
        out.Close();
        if (put == "DURABLE") {
            for (const auto &file : std::filesystem::directory_iterator(dataset)) syncToDisk(file);
            syncToDisk(dataset);
        }
        return now() - start;
    }

    // All gets are deferred to one PerformGets, which lets ADIOS2 spread them over its threads.
    int64_t read() {
        adios2::IO io = newIo();
        int64_t start = startTogether();
        adios2::Engine in = io.Open(dataset, adios2::Mode::ReadRandomAccess);
        for (Transfer &t : transfers) {
            adios2::Variable<double> variable = io.InquireVariable<double>(name(t.variable));
            if (operation == "blosc" && &t == &transfers[0]) {
                // Blosc decodes on one thread unless the reader replaces the operation that it found.
                variable.RemoveOperations();
                variable.AddOperation("blosc", {{"nthreads", "2"}});
            }
            variable.SetStepSelection({t.step, t.stepCount});
            variable.SetSelection({t.start, t.count});
            // The HDF5 engine would apply a variable's last selection to all its deferred gets.
            in.Get(variable, t.data.data(), engine == "HDF5" ? adios2::Mode::Sync : adios2::Mode::Deferred);
        }
        in.PerformGets();
        in.Close();
        answers.clear();
        for (const Transfer &t : transfers) scan(t.data);
        return now() - start;
    }

    int64_t emit() {
        if (emitted == 0) emitter = output().Open(dataset, adios2::Mode::Write);
        beginAndPut(emitter, emitted++);
        int64_t clock = now();
        emitter.EndStep();
        if (emitted == steps) emitter.Close(), emitted = 0;
        return clock;
    }

    template <class Answer> void follow(Answer arrival) {
        adios2::IO io = newIo();
        adios2::Engine in = io.Open(dataset, adios2::Mode::Read);
        for (size_t step = 0; in.BeginStep() == adios2::StepStatus::OK; step++) {
            in.Get(io.InquireVariable<double>(name(0)), transfers.at(step).data.data());
            in.EndStep();
            arrival(now());
        }
        in.Close();
    }

    int64_t setupTime = 0;

private:
    // Answers the job's question about one array, if it has one, as ExpectedAnswers.java does.
    void scan(const std::vector<double> &values) {
        if (access == "COUNT_ABOVE") {
            double limit = threshold;
            answers.push_back(std::count_if(values.begin(), values.end(), [limit](double x) { return x > limit; }));
        } else if (access == "STATISTICS") {
            double first = values[0], min = first, max = first, sum = 0, squares = 0, n = values.size();
            for (double x : values) {
                min = std::min(min, x), max = std::max(max, x);
                sum += x - first, squares += (x - first) * (x - first);
            }
            double deviation = std::sqrt(squares / n - sum / n * (sum / n));
            answers.insert(answers.end(), {min, max, std::rint((first + sum / n) * 1e4), std::rint(deviation * 1e4)});
        }
    }

    adios2::IO newIo() {
        int64_t start = now();
        if (!adios) adios = parallel ? adios2::ADIOS(MPI_COMM_WORLD) : adios2::ADIOS();
        adios->RemoveAllIOs();
        adios2::IO io = adios->DeclareIO("bench");
        io.SetEngine(engine);
        io.SetParameters(parameters);
        setupTime = now() - start;
        return io;
    }

    adios2::IO output() {
        int64_t begun = now();
        adios2::IO io = newIo();
        adios2::Dims whole = shape, start = transfers[0].start;
        if (split == "JOINED_ROWS") {
            whole[0] = adios2::JoinedDim;
            start.clear();
        }
        variables.clear();
        for (size_t i = 0; i < variableCount; i++) {
            variables.push_back(io.DefineVariable<double>(name(i), whole, start, transfers[0].count));
            if (operation != "none") variables[i].AddOperation(operation, operationParameters);
        }
        setupTime = now() - begun;
        return io;
    }

    void beginAndPut(adios2::Engine &out, size_t step) {
        out.BeginStep();
        size_t puts = transfers.size() / steps;
        for (size_t i = step * puts; i < (step + 1) * puts; i++) {
            Transfer &t = transfers[i];
            if (puts > variableCount) variables[t.variable].SetSelection({t.start, t.count});
            out.Put(variables[t.variable], t.data.data(), mode);
        }
    }

    int64_t startTogether() const {
        if (parallel) MPI_Barrier(MPI_COMM_WORLD);
        return now();
    }

    std::optional<adios2::ADIOS> adios;
    std::string dataset, engine, operation, split, access, put;
    double threshold = 0;
    std::vector<double> answers;
    bool parallel;
    size_t variableCount, steps, emitted = 0;
    adios2::Dims shape;
    adios2::Mode mode;
    adios2::Params parameters, operationParameters;
    std::vector<Transfer> transfers;
    std::vector<adios2::Variable<double>> variables;
    adios2::Engine emitter;
};

void perform(const std::string &command, Driver &driver, const std::string &rawFile, int answers) {
    auto answer = [answers](int64_t number) { dprintf(answers, "%lld\n", static_cast<long long>(number)); };
    if (command == "LOAD") driver.load(rawFile), answer(0);
    else if (command == "CLEAR") driver.clear(), answer(0);
    else if (command == "FREE_MEMORY") answer(unlink((rawFile.substr(0, rawFile.rfind('/')) + ".memory").c_str()) == 0);
    else if (command == "DIGEST") answer(driver.digest());
    else if (command == "LARGEST_ERROR") answer(driver.largestError(rawFile));
    else if (command == "SETUP_TIME") answer(driver.setupTime);
    else if (command == "WRITE") answer(driver.write());
    else if (command == "READ") answer(driver.read());
    else if (command == "COMPILED") answer(0);
    else if (command == "EMIT") answer(driver.emit());
    else if (command == "FOLLOW") driver.follow(answer);
    else require(false, "run " + command);
}

void run(char **args, bool parallel, int rank) {
    std::ifstream plan(args[2] + std::to_string(rank));
    Driver driver(plan, args[5], parallel);
    std::string rawFile = args[4] + ("/raw." + std::to_string(rank));
    if (args[6]) {
        int answers = creat((args[3] + std::to_string(rank)).c_str(), 0644);
        for (char **command = args + 6; *command; command++) perform(*command, driver, rawFile, answers);
        return;
    }

    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    std::strncpy(address.sun_path, args[3], sizeof address.sun_path - 1);
    int line = socket(AF_UNIX, SOCK_STREAM, 0);
    require(connect(line, reinterpret_cast<sockaddr *>(&address), sizeof address) == 0, "reach the benchmark");
    dprintf(line, "%d\n%d\n", rank, getpid());
    FILE *commands = fdopen(line, "r");
    for (char word[16]; std::fscanf(commands, "%15s", word) == 1;) perform(word, driver, rawFile, line);
}

} // namespace

int main(int count, char **args) {
    bool parallel = std::stoi(args[1]) > 1;
    int rank = 0, threading;
    if (parallel) {
        MPI_Init_thread(&count, &args, MPI_THREAD_FUNNELED, &threading);
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    }
    try {
        run(args, parallel, rank);
    } catch (const std::exception &failure) {
        std::cerr << "ADIOS2, rank " << rank << ": " << failure.what() << '\n';
        return 1;
    }
    return parallel ? MPI_Finalize() : 0;
}
