package org.jadios.benchmarks.scaling;

import java.io.IOException;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jadios.Adios;
import org.jadios.AdiosIO;
import org.jadios.Communicator;
import org.jadios.benchmarks.comparison.BenchmarkFiles;
import org.jadios.benchmarks.comparison.Measurements;

/** Gives a scaling probe its dataset path and engine parameters, and measures the time and memory of its work. */
record ProbeContext(Path dataset, boolean quick, Map<String, String> parameters) {
    /** Work from open to close, which runs the given action just before it closes. */
    interface Work extends Consumer<Runnable> {}

    /** The median time of some work, and the memory that it holds before it closes. */
    record Cost(double millis, double megabytes) {}

    private interface Preparation {
        void run() throws IOException;
    }

    AdiosIO io(Communicator comm) {
        AdiosIO io = Adios.create(comm).declareIO("probe");
        parameters.forEach(io::setParameter);
        return io;
    }

    AdiosIO io() {
        return io(Communicator.self());
    }

    /** Measures work that writes the dataset, and leaves that dataset. */
    Cost writing(Work work) throws IOException {
        return measure(() -> BenchmarkFiles.delete(dataset), work);
    }

    Cost reading(Work work) throws IOException {
        return measure(() -> {}, work);
    }

    /** Returns the heap and direct memory that is in use after a collection. */
    static double heldMegabytes() {
        ManagementFactory.getMemoryMXBean().gc();
        long direct = ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
                .filter(pool -> pool.getName().equals("direct"))
                .mapToLong(BufferPoolMXBean::getMemoryUsed)
                .sum();
        return (double) (ManagementFactory.getMemoryMXBean()
                                .getHeapMemoryUsage()
                                .getUsed()
                        + direct)
                / 1e6;
    }

    /** Returns elements that all have one value. */
    static double[] filled(int length, double value) {
        double[] values = new double[length];
        Arrays.fill(values, value);
        return values;
    }

    static void expect(double found, double expected) {
        if (found != expected) {
            throw new IllegalStateException("Read " + found + " instead of " + expected);
        }
    }

    private Cost measure(Preparation prepare, Work work) throws IOException {
        long warm = System.nanoTime() + (quick ? 0 : 1_500_000_000);
        List<Double> millis = new ArrayList<>();
        while (millis.size() < (quick ? 1 : 3) || (System.nanoTime() < warm + 300_000_000 && !quick)) {
            prepare.run();
            long start = System.nanoTime();
            work.accept(() -> {});
            if (start >= warm) {
                millis.add((double) (System.nanoTime() - start) / 1e6);
            }
        }
        prepare.run();
        double[] held = new double[1];
        work.accept(() -> held[0] = heldMegabytes());
        return new Cost(new Measurements(millis).median(), held[0]);
    }
}
