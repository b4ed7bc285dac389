package org.jadios.benchmarks.comparison;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;

/** Describes the hardware, the JVM and the settings of a benchmark run, for the top of its report. */
public final class MachineDescription {
    private MachineDescription() {}

    /** Returns the hardware, the system, and whatever differs from a default run. */
    public static String describe(BenchmarkSettings setup) throws IOException {
        StringBuilder text = new StringBuilder("%s cores of %s, %s GB, %s %s, %s, load %s at the start. %s %s.\n"
                .formatted(
                        Runtime.getRuntime().availableProcessors(),
                        LinuxCalls.field("cpuinfo", "model name"),
                        Math.round((double) LinuxCalls.counter("meminfo", "MemTotal") * 1024 / 1e9),
                        System.getProperty("os.name"),
                        System.getProperty("os.version"),
                        Files.getFileStore(setup.folder()).type(),
                        MarkdownTable.number(
                                ManagementFactory.getOperatingSystemMXBean().getSystemLoadAverage()),
                        System.getProperty("java.vm.name"),
                        Runtime.version()));
        if (setup.quick()) {
            text.append(
                    "**A quick run: small sizes and hardly any warm-up. Its figures say nothing of the targets.**\n");
        }
        if (!setup.parameters().isEmpty()) {
            text.append("**jadios ran with the parameters ")
                    .append(setup.parameters())
                    .append(".**\n");
        }
        if (!setup.jvmOptions().isEmpty()) {
            text.append("**jadios ran with the JVM options ")
                    .append(setup.jvmOptions())
                    .append(".**\n");
        }
        return text.toString();
    }
}
