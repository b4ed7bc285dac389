package org.jadios.benchmarks.scaling;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The jobs that {@code bench scaling} runs at several sizes, to see how time and memory grow. Also the main class of
 * the new JVM that runs each size.
 */
enum ScalingProbe {
    STEPS("Steps of one array of 16 doubles, all with a heap of 64 MB", List.of(10_000, 100_000), "-Xmx64m"),
    VARIABLES("Arrays of 16 doubles, in each of 10 steps", List.of(2_000, 20_000), "-Xmx2g"),
    BLOCKS("Blocks of 4x4 doubles in one array", List.of(10_000, 100_000), "-Xmx2g"),
    RANKS("Thread ranks that each put 4 blocks of 16 doubles per step", List.of(64, 128, 256, 640, 1024), "-Xmx4g"),
    DEFERRED("Megabytes in the deferred puts of one step", List.of(128, 1280), "-Xmx2g"),
    THREADS("Thread ranks that each write and read 4 MB", List.of(1, 64), "-Xmx2g"),
    DURABILITY("Megabytes in each step, with 2 s of computing between the steps", List.of(128), "-Xmx2g");

    private final String title;

    @SuppressWarnings("ImmutableEnumChecker")
    private final List<Integer> sizes;

    private final String heap;

    ScalingProbe(String title, List<Integer> sizes, String heap) {
        this.title = title;
        this.sizes = sizes;
        this.heap = heap;
    }

    String title() {
        return title;
    }

    List<Integer> sizes(boolean quick) {
        return quick ? sizes.stream().map(size -> Math.max(1, size / 16)).toList() : sizes;
    }

    String heap() {
        return heap;
    }

    /** Takes the probe, the size, the dataset, the file for the figures, whether to be quick, and engine parameters. */
    public static void main(String[] args) throws IOException {
        Map<String, String> parameters = new LinkedHashMap<>();
        for (int i = 5; i < args.length; i += 2) {
            parameters.put(args[i], args[i + 1]);
        }
        ProbeContext context = new ProbeContext(Path.of(args[2]), Boolean.parseBoolean(args[4]), parameters);
        int size = Integer.parseInt(args[1]);
        List<ProbeMeasurement> figures = switch (valueOf(args[0])) {
            case STEPS -> MetadataProbes.steps(context, size);
            case VARIABLES -> MetadataProbes.variables(context, size);
            case BLOCKS -> MetadataProbes.blocks(context, size);
            case RANKS -> ResourceProbes.ranks(context, size);
            case DEFERRED -> ResourceProbes.deferred(context, size);
            case THREADS -> ResourceProbes.threads(context, size);
            case DURABILITY -> DurabilityProbe.run(context, size);
        };
        try (ObjectOutputStream out = new ObjectOutputStream(Files.newOutputStream(Path.of(args[3])))) {
            out.writeObject(figures.toArray(ProbeMeasurement[]::new));
        }
    }
}
