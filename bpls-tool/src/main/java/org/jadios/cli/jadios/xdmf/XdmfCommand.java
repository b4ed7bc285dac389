package org.jadios.cli.jadios.xdmf;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jadios.DatasetInfo;
import org.jadios.NotFoundException;
import org.jadios.ReadEngine;
import org.jadios.UsageException;
import org.jadios.cli.data.InputProtection;
import org.jadios.cli.jadios.common.DisplayText;
import org.jadios.cli.jadios.common.InputOptions;
import org.jadios.cli.jadios.common.JadiosExitCode;
import org.jadios.cli.jadios.common.NameOptions;
import org.jadios.cli.jadios.common.StepOptions;
import org.jadios.cli.jadios.common.TemporaryOutput;
import org.jadios.cli.jadios.common.Terminal;
import org.jadios.cli.openpmd.Iteration;
import org.jadios.cli.openpmd.IterationContents;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code jadios xdmf}: writes the XDMF file with which ParaView opens the fields and particles of an HDF5 dataset. */
@Command(
        name = "xdmf",
        header = "Describe an HDF5 dataset's fields and particles for ParaView.",
        description = "The output refers to the arrays and copies none, so keep the two together.",
        footer = {
            "  jadios xdmf sim.h5",
            "  jadios xdmf 'd_%%06T.h5' -o run.xdmf",
            "  jadios xdmf sim.h5 --position px,py,pz --time t"
        })
public final class XdmfCommand implements Callable<Integer> {
    /** The least difference of times that ParaView's reader is sure to tell apart. */
    private static final double LEAST_INTERVAL = 1e-5;

    private final Terminal terminal;
    private final Warnings warnings = new Warnings();

    @Parameters(index = "0", paramLabel = "DATASET", description = "An HDF5 or netCDF-4 file, or a series of them.")
    private Path dataset = Path.of("");

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FILE",
            description = "The file to write or replace. Default: the dataset's name, ending in .xdmf.")
    private @Nullable Path output;

    @Option(
            names = "--position",
            paramLabel = "NAMES",
            description = "The positions of particles: an array [n, 3] or [n, 2], or X,Y or X,Y,Z. Repeatable.")
    private List<String> positions = new ArrayList<>();

    @Option(names = "--time", paramLabel = "NAME", description = "The variable that has the time. Default: time.")
    private @Nullable String time;

    @Mixin
    private StepOptions steps = new StepOptions();

    @Mixin
    private NameOptions names = new NameOptions();

    @Mixin
    private InputOptions source = new InputOptions();

    /** Creates the command. */
    public XdmfCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (source.renumbersSteps()) {
            throw new UsageException("XDMF refers to steps as they are stored, so use --steps in place of SelectSteps");
        }
        try (ReadEngine in = source.open(dataset)) {
            checkHdf5(in.info());
            write(frames(in));
        }
        return JadiosExitCode.OK;
    }

    private static void checkHdf5(DatasetInfo info) {
        if (!info.format().equals("HDF5")) {
            throw new UsageException(
                    "XDMF refers to HDF5 files, but %s is %s. Copy it first: jadios convert %s OUTPUT.h5"
                            .formatted(info.path(), info.format(), info.path()));
        }
    }

    /** A series tells the layout of its last file, and the others can differ. */
    private String layoutOf(ReadEngine in, long step) {
        if (in.file(step).equals(in.info().path())) {
            return in.info().layout();
        }
        try (ReadEngine file = source.open(in.file(step))) {
            checkHdf5(file.info());
            return file.info().layout();
        }
    }

    private void write(List<Frame> frames) throws IOException {
        warnings.lines().forEach(terminal::warn);
        if (frames.isEmpty()) {
            throw new NotFoundException("There are no fields or particles in " + dataset);
        }
        Path file = output != null ? output : defaultOutput();
        if (!file.toString().matches("(?is).*\\.xd?mf2?")) {
            throw new UsageException("ParaView would not know " + file + ": its name must end in .xdmf or .xmf");
        }
        try (TemporaryOutput temporary = TemporaryOutput.of(file, dataset)) {
            Path folder =
                    Objects.requireNonNull(InputProtection.realPathOf(file).getParent());
            try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(temporary.path()))) {
                XdmfWriter.write(out, folder, frames, times(frames));
            }
            temporary.publish();
        }
        terminal.println("Wrote %s: %s. In ParaView, open it with the XDMF Reader."
                .formatted(file, DisplayText.counted(frames.size(), "time step")));
    }

    private Path defaultOutput() {
        String name = dataset.getFileName().toString();
        String stem = name.replaceFirst("\\.[^.]*$", "").replaceFirst("[-_.]?%\\d*T", "");
        return dataset.resolveSibling((stem.isEmpty() ? "series" : stem) + ".xdmf");
    }

    private List<Frame> frames(ReadEngine in) throws IOException {
        if (!InputProtection.isLocal(dataset)) {
            throw new UsageException(
                    "ParaView reads only local files. Fetch one with: jadios convert " + dataset + " local.h5");
        }
        long[] chosenSteps = steps.of(in);
        Set<String> variables = new HashSet<>();
        names.of(chosenSteps, in).variables().forEach(name -> variables.add(StepArrays.relative(name)));
        Predicate<String> chosen = variables::contains;
        List<List<String>> given = positions.stream()
                .map(list -> Stream.of(list.split(",", -1))
                        .map(name -> StepArrays.relative(name.strip()))
                        .toList())
                .toList();
        List<List<String>> unused = new ArrayList<>(given);
        String timeName = StepArrays.relative(Objects.requireNonNullElse(time, "time"));
        List<Frame> frames = new ArrayList<>();
        for (long step : chosenSteps) {
            StepArrays arrays = new StepArrays(in, step, layoutOf(in, step), chosen, warnings);
            List<Iteration> iterations = Iteration.of(in, step);
            if (iterations.isEmpty()) {
                NamedGrids grids = new NamedGrids(in, step, arrays, chosen, given, timeName, warnings);
                unused.removeIf(grids::arePositions);
                frames.addAll(grids.frames());
            }
            for (Iteration iteration : iterations) {
                IterationContents contents = new IterationContents(in, iteration, arrays.names());
                frames.add(new IterationGrids(arrays, chosen, warnings).frame(contents));
            }
        }
        if (!unused.isEmpty()) {
            throw new UsageException("--position %s names neither an array [n, 3] or [n, 2] of %s, nor two or three [n]"
                    .formatted(String.join(",", unused.get(0)), dataset));
        } else if (time != null
                && frames.stream().allMatch(frame -> frame.time().isEmpty())) {
            throw new NotFoundException("--time " + time + " names neither a global value of " + dataset
                    + ", nor a dimension's coordinates");
        }
        return frames.stream().filter(frame -> !frame.grids().isEmpty()).toList();
    }

    /** Returns times that rise by enough to be told apart, since ParaView would otherwise mix the frames. */
    private double[] times(List<Frame> frames) {
        double[] times = frames.stream()
                .mapToDouble(frame -> frame.time().orElse(Double.NaN))
                .toArray();
        double interval = leastInterval(times);
        if (interval >= Double.MIN_NORMAL && Double.isFinite(times[0] + times[times.length - 1])) {
            if (interval >= LEAST_INTERVAL) {
                return times;
            }
            int exponent = 3 * (int) Math.ceil(-Math.log10(interval) / 3);
            terminal.warn("Times are in units of 1e-" + exponent + ", since ParaView takes closer ones for equal");
            return Arrays.stream(times)
                    .map(value -> value * Math.pow(10, exponent))
                    .toArray();
        }
        if (frames.stream().anyMatch(frame -> frame.time().isPresent())) {
            terminal.warn("Steps are shown by their numbers, since not each has a later time than the one before");
        }
        double[] numbers = frames.stream().mapToDouble(Frame::number).toArray();
        return leastInterval(numbers) > 0
                ? numbers
                : IntStream.range(0, numbers.length).asDoubleStream().toArray();
    }

    private static double leastInterval(double[] times) {
        return IntStream.range(1, times.length)
                .mapToDouble(i -> times[i] - times[i - 1])
                .min()
                .orElse(1);
    }
}
