package org.jadios.tests.interop;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.tests.contract.model.Plan;
import org.jadios.tests.contract.model.Put;
import org.jadios.tests.contract.model.Spec;
import org.jadios.tests.contract.model.Step;
import org.jadios.tests.support.Command;
import org.jadios.tests.support.Tools;

/** Work for one launch of real ADIOS2, through {@code interop/driver.cpp}. */
public final class Adios2Script {
    private final List<String> lines = new ArrayList<>();
    private final List<Dump> dumps = new ArrayList<>();
    private boolean columnMajor;

    /** Returns the releases to test against. {@code -Dreleases=A,B} names others that are installed beside them. */
    public static List<String> releases() {
        return List.of(System.getProperty("releases", Tools.ADIOS2 + "," + Tools.ADIOS2_BLOSC)
                .split(",", -1));
    }

    /** Makes the datasets that follow column-major, so that a row-major reader sees them as planned. */
    Adios2Script columnMajor() {
        columnMajor = true;
        return this;
    }

    /** Writes some steps of a plan, appending unless they are its first. Parameters are {@code KEY=VALUE}. */
    public Adios2Script write(Path dataset, Plan plan, int from, int to, String... parameters) {
        open(dataset, from == 0 ? "write" : "append", plan.steps().get(from).ranks(), parameters);
        return steps(plan.steps().subList(from, to));
    }

    /** Streams a plan over SST, with the given operators by variable. Its flushes are left out, as ADIOS2's SST has none. */
    Adios2Script send(Path stream, Plan plan, Map<String, String> operators, String... parameters) {
        open(stream, "sst", plan.steps().get(0).ranks(), parameters);
        operators.forEach((variable, operator) -> add("operation", Words.text(variable), operator));
        return steps(plan.steps().stream()
                .map(step -> new Step(step.ranks(), step.puts(), step.shapes(), step.attributes(), 0))
                .toList());
    }

    private Adios2Script steps(List<Step> steps) {
        for (Step step : steps) {
            add("begin");
            for (Attribute attribute : step.attributes()) {
                add("attribute", Words.text(attribute.type()), Words.text(attribute.name()), Words.content(attribute));
            }
            List<Put> puts = step.puts();
            for (int part = 0, parts = step.flushes() + 1; part < parts; part++) {
                puts.subList(puts.size() * part / parts, puts.size() * (part + 1) / parts)
                        .forEach(put -> put(step, put));
                add(part < parts - 1 ? "flush" : "end");
            }
        }
        return add("close");
    }

    Adios2Script open(Path dataset, String mode, int ranks, String... parameters) {
        String order = columnMajor ? "column" : "row";
        return add("open", Words.text(dataset), mode, ranks, order, String.join(" ", parameters));
    }

    void put(Step step, Put put) {
        Spec spec = put.spec();
        long[] none = {};
        long[] shape = spec.kind() == Kind.GLOBAL_ARRAY ? step.whole(spec).count() : none;
        if (spec.kind() == Kind.JOINED_ARRAY) {
            shape = put.box().count();
            shape[spec.rowDimension()] = -1;
        }
        add(
                "put",
                put.rank(),
                Words.text(spec.type()),
                Words.text(spec.name()),
                spec.kind().name(),
                extents(shape),
                extents(spec.kind() == Kind.GLOBAL_ARRAY ? put.box().start() : none),
                extents(spec.kind().isValue() ? none : put.box().count()),
                Words.elements(spec.type(), put.data()));
    }

    private String extents(long[] slowestFirst) {
        long[] ordered = new long[slowestFirst.length];
        Arrays.setAll(ordered, d -> slowestFirst[columnMajor ? ordered.length - 1 - d : d]);
        return Words.extents(ordered);
    }

    Adios2Script add(Object... words) {
        lines.add(Words.line(words));
        return this;
    }

    /** Reads all of a dataset step by step, and expects the plan. */
    public Adios2Script checkStepByStep(Path dataset, Plan plan) {
        return check(new Dump(dataset, plan, "stream"));
    }

    /** Reads all of a dataset by random access, and expects the plan. */
    public Adios2Script checkRandomAccess(Path dataset, Plan plan) {
        return check(new Dump(dataset, plan, "random"));
    }

    /** Receives all of a stream over SST, and expects the plan. */
    Adios2Script receive(Path stream, Plan plan, Path folder) {
        return check(new Dump(stream, plan, "stream", folder), "sst");
    }

    private Adios2Script check(Dump dump) {
        return check(dump, "file");
    }

    private Adios2Script check(Dump dump, String engine) {
        dumps.add(dump);
        return add("dump", Words.text(dump.dataset()), dump.mode(), Words.text(dump.output()), engine, dump.marks());
    }

    /** Runs the script on as many ranks as its largest writer has, or more, and compares what was read. */
    public void run(String release, int ranks, Path folder) throws IOException {
        run(release, ranks, folder, words -> words);
    }

    /** Like the other {@code run}, with a command that the given function has made from the plain one. */
    void run(String release, int ranks, Path folder, UnaryOperator<List<?>> place) throws IOException {
        Path script = Files.write(Files.createTempFile(folder, "script", ".txt"), lines);
        Command.run(place.apply(List.of(
                        "env",
                        "UCX_TLS=self,sm",
                        "HYDRA_IFACE=lo",
                        Tools.adios2(release, "mpiexec"),
                        "-n",
                        ranks,
                        driver(release),
                        script)))
                .checkedOut();
        for (Dump dump : dumps) {
            dump.check(release, ranks);
        }
    }

    /** Returns the driver for a release, which is compiled when its source has changed. */
    static synchronized Path driver(String release) throws IOException {
        Path prefix = Tools.adios2(release, "bpls").getParent().getParent();
        Path source = Tools.root().resolve("src/test/resources/interop/driver.cpp");
        Path program = Tools.root().resolve("src/test/target/adios2-driver-" + release);
        Files.createDirectories(program.getParent());
        // Another JVM of the test run may be compiling it.
        try (FileChannel turn = FileChannel.open(Path.of(program + ".lock"), CREATE, WRITE);
                FileLock held = turn.lock()) {
            if (program.toFile().lastModified() <= source.toFile().lastModified()) {
                Path lib = prefix.resolve("lib");
                String binding = Files.exists(lib.resolve("libadios2_cxx.so")) ? "-ladios2_cxx" : "-ladios2_cxx11";
                Command.run(
                                Tools.onPath("g++"),
                                List.of("-std=c++17", "-DADIOS2_USE_MPI", "-DMPICH_SKIP_MPICXX", source, "-o", program),
                                List.of("-I" + prefix.resolve("include"), "-L" + lib, "-Wl,-rpath," + lib),
                                List.of(binding + "_mpi", binding, "-lmpi"))
                        .checkedOut();
            }
        }
        return program;
    }

    /** Writes a dataset of one step with an array of three structs, {@code particles}. */
    public Adios2Script writeStructs(Path dataset) {
        open(dataset, "write", 1, "StripeSize=16").add("begin");
        return add("struct", Words.text("particles"), Words.elements(DataType.INT8, new byte[3 * 12]))
                .add("end")
                .add("close");
    }
}
