package org.jadios.benchmarks.comparison;

import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.CALLS_PER_RUN;
import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.FIRST_SPEED;
import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.MEDIAN;
import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.OVER_LOOP;
import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.PER_STEP;
import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.SIZE;
import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.SLOWEST;
import static org.jadios.benchmarks.comparison.PerformanceTarget.Figure.SPEED;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jadios.benchmarks.comparison.BenchmarkRow.Timed;
import org.jadios.benchmarks.workload.AccessPattern;
import org.jadios.benchmarks.workload.BenchmarkJob;
import org.jadios.benchmarks.workload.BenchmarkJob.Put;
import org.jadios.benchmarks.workload.DatasetSpec;
import org.jadios.benchmarks.workload.DatasetSpec.Format;
import org.jadios.benchmarks.workload.DatasetSpec.Split;

/**
 * Lists all the benchmarks that compare jadios with other implementations, with their workloads and targets. A row
 * with a target for {@code FIRST_SPEED} is also measured in new processes.
 */
public final class BenchmarkRows {
    private static final List<Implementation> BOTH = List.of(Implementation.ADIOS2, Implementation.PLAIN_LOOP);
    private static final List<Implementation> WITH_FULL_LOOP =
            List.of(Implementation.ADIOS2, Implementation.PLAIN_LOOP, Implementation.FULL_LOOP);
    private static final List<Implementation> ADIOS2 = List.of(Implementation.ADIOS2);

    private final List<BenchmarkRow> rows = new ArrayList<>();
    private final boolean quick;

    private BenchmarkRows(boolean quick) {
        this.quick = quick;
    }

    /** Returns all rows, at their true sizes or at small ones. */
    public static List<BenchmarkRow> all(boolean quick) {
        BenchmarkRows table = new BenchmarkRows(quick);
        table.fields();
        table.smallBlocks();
        table.smallArrays();
        table.compression();
        table.restart();
        table.hdf5();
        table.questions();
        table.tools();
        return List.copyOf(table.rows);
    }

    /** Returns the edge of each rank's cube of the field. */
    static long edge(boolean quick) {
        return quick ? 48 : 256;
    }

    private void fields() {
        DatasetSpec field = field(Format.BP5, 1);
        PerformanceTarget nearLoop = OVER_LOOP.bounded(1.15);
        add(
                "write-deferred",
                "Write the field, deferred puts",
                Timed.WRITE,
                BenchmarkJob.writing(field, Put.DEFERRED),
                WITH_FULL_LOOP,
                SPEED.bounded(2),
                FIRST_SPEED.bounded(1.5),
                nearLoop);
        write("write-put", "Write the field, immediate puts", field, Put.IMMEDIATE, SPEED.bounded(2), nearLoop);
        add(
                "write-mpi",
                "Write the field on 2 MPI ranks",
                Timed.WRITE,
                BenchmarkJob.writing(field(Format.BP5, 2), Put.DEFERRED),
                WITH_FULL_LOOP,
                SPEED.bounded(2),
                nearLoop);
        add(
                "write-subfiles",
                "The same, with `NumAggregators=2` on both sides",
                Timed.WRITE,
                BenchmarkJob.writing(field(Format.BP5, 2), Put.DEFERRED).with(Map.of("NumAggregators", "2")),
                ADIOS2);
        write(
                "write-durable",
                "Write the field with the defaults, beside ADIOS2 plus `fsync`",
                field,
                Put.DURABLE,
                SPEED.bounded(1.2),
                FIRST_SPEED.bounded(1.1));
        add(
                "write-defaults",
                "The same beside an ADIOS2 that does not sync",
                Timed.WRITE,
                BenchmarkJob.writing(field, Put.DEFAULTS),
                ADIOS2);
        read(
                "read-field",
                "Read the field into existing arrays",
                field,
                AccessPattern.OWN_BLOCKS,
                SPEED.bounded(5),
                FIRST_SPEED.bounded(3),
                nearLoop);
        add("read-cold", "Read the field from a cold cache", Timed.COLD_READ, whole(field), BOTH, SPEED.bounded(1.2));
        read(
                "read-planes",
                "Read 8 planes `[all, j, all]` per step",
                field,
                AccessPattern.PLANES_J,
                SPEED.bounded(120),
                FIRST_SPEED.bounded(20));
        add(
                "read-planes-k",
                "Read 8 planes `[all, all, k]` per step",
                Timed.READ,
                BenchmarkJob.reading(field, AccessPattern.PLANES_K, 1),
                ADIOS2);
        read(
                "read-boxes",
                "Read 16 boxes of 32x32x32 per step",
                field,
                AccessPattern.BOXES,
                SPEED.bounded(8),
                FIRST_SPEED.bounded(2));
    }

    private void smallBlocks() {
        int blocks = quick ? 256 : 32_768;
        DatasetSpec array = new DatasetSpec(Format.BP5, Split.FIRST_DIMENSION, List.of(512L * blocks), 1, 1, 1, blocks);
        add(
                "write-blocks",
                "Write one array as " + count(blocks) + " blocks of 512 doubles",
                Timed.WRITE,
                BenchmarkJob.writing(array, Put.DEFERRED),
                WITH_FULL_LOOP,
                SPEED.bounded(3),
                FIRST_SPEED.bounded(0.7));
        add(
                "read-blocks",
                "Read that array",
                Timed.READ,
                BenchmarkJob.reading(array, AccessPattern.WHOLE_ARRAYS, 1),
                WITH_FULL_LOOP,
                SPEED.bounded(1.2),
                FIRST_SPEED.bounded(0.4));
    }

    private void smallArrays() {
        DatasetSpec series = DatasetSpec.series(16, 200, quick ? 20 : 1000);
        write(
                "write-small",
                "Write " + count(series.steps()) + " steps of 200 arrays of 16 doubles",
                series,
                Put.DEFERRED,
                SPEED.bounded(3.3),
                FIRST_SPEED.bounded(1));
        read(
                "read-last-step",
                "Open those, read one array of the last step",
                series,
                AccessPattern.LAST_STEP,
                SPEED.bounded(30),
                FIRST_SPEED.bounded(2));
        read(
                "read-all-steps",
                "Open those, read one array over all steps",
                series,
                AccessPattern.ALL_STEPS,
                SPEED.bounded(2));
    }

    private void compression() {
        DatasetSpec field = field(Format.ZSTD, 1);
        add(
                "zstd-write",
                "Write the field with zstd",
                Timed.WRITE,
                BenchmarkJob.writing(field, Put.DEFERRED),
                WITH_FULL_LOOP,
                SPEED.bounded(1.3),
                FIRST_SPEED.bounded(1),
                SIZE.bounded(1.1));
        add(
                "zstd-read",
                "Read all of it",
                Timed.READ,
                whole(field),
                WITH_FULL_LOOP,
                SPEED.bounded(2.3),
                FIRST_SPEED.bounded(1.3));
        DatasetSpec lossy = field(new Format("BP5", "zfp", Map.of("accuracy", "0.001"), 0.001), 1);
        add(
                "zfp-write",
                "Write the field with zfp, to an accuracy of 0.001",
                Timed.WRITE,
                BenchmarkJob.writing(lossy, Put.DEFERRED),
                BOTH,
                SPEED.bounded(1),
                SIZE.bounded(1.1));
        add("zfp-read", "Read all of it", Timed.READ, whole(lossy), BOTH, SPEED.bounded(1));
        add(
                "zstd-boxes",
                "Read 16 boxes of 32x32x32 per step of the zstd field",
                Timed.READ,
                BenchmarkJob.reading(field, AccessPattern.BOXES, 1),
                ADIOS2,
                SPEED.bounded(30));
    }

    private void restart() {
        long count = quick ? 100_000 : 20_000_000;
        DatasetSpec particles = new DatasetSpec(Format.BP5, Split.JOINED_ROWS, List.of(count, 3L), 8, 2, 1);
        String title = "2 MPI ranks read shares of " + count(count) + " particles (two arrays `[n, 3]`) that 8 wrote";
        add(
                "restart",
                title,
                Timed.READ,
                BenchmarkJob.reading(particles, AccessPattern.SHARES, 2),
                BOTH,
                SPEED.bounded(2),
                FIRST_SPEED.bounded(1.2));
    }

    private void hdf5() {
        DatasetSpec field = field(Format.HDF5, 1);
        add(
                "hdf5-write",
                "Write the field as HDF5",
                Timed.WRITE,
                BenchmarkJob.writing(field, Put.DEFERRED),
                WITH_FULL_LOOP,
                SPEED.bounded(1.1),
                FIRST_SPEED.bounded(1));
        read("hdf5-read", "Read it", field, AccessPattern.OWN_BLOCKS, SPEED.bounded(1.1), FIRST_SPEED.bounded(0.6));
        add("hdf5-h5py", "Read it, beside h5py", Timed.READ, whole(field), List.of(Implementation.H5PY));
        long chunks = quick ? 500 : 20_000;
        add(
                "hdf5-chunks",
                "Read h5py's " + count(chunks) + " deflated chunks of 512 doubles, beside h5py",
                Timed.READ,
                whole(new DatasetSpec(Format.H5PY_CHUNKS, Split.FIRST_DIMENSION, List.of(chunks, 512L), 1, 1, 1)),
                List.of(Implementation.H5PY),
                SPEED.bounded(1));
        write(
                "hdf5-write-mpi",
                "Write the field as HDF5 on 2 MPI ranks",
                field(Format.HDF5, 2),
                Put.DEFERRED,
                SPEED.bounded(1));
        DatasetSpec columns = DatasetSpec.field(Format.HDF5, Split.LAST_DIMENSION, edge(quick), 2);
        write(
                "hdf5-write-columns",
                "The same, divided along the last dimension",
                columns,
                Put.DEFERRED,
                CALLS_PER_RUN.bounded(0.1));
        DatasetSpec small = smallHdf5Steps(quick ? 20 : 1000);
        write(
                "hdf5-write-small",
                "Write " + count(small.steps()) + " HDF5 steps of 2 arrays of 16 doubles",
                small,
                Put.DEFERRED,
                SPEED.bounded(3),
                PER_STEP.bounded(100));
        DatasetSpec many = smallHdf5Steps(quick ? 200 : 100_000);
        add(
                "hdf5-write-long",
                "The same for " + count(many.steps()) + " steps, jadios alone",
                Timed.WRITE,
                BenchmarkJob.writing(many, Put.DEFERRED),
                List.of(),
                PER_STEP.bounded(100));
    }

    private static DatasetSpec smallHdf5Steps(int steps) {
        return new DatasetSpec(Format.HDF5, Split.FIRST_DIMENSION, List.of(16L), 1, 2, steps);
    }

    private void questions() {
        add(
                "stats",
                "Min, max, mean and deviation of each step of the field, beside ADIOS2 reading and scanning",
                Timed.READ,
                BenchmarkJob.reading(field(Format.BP5, 1), AccessPattern.STATISTICS, 1),
                List.of(Implementation.ADIOS2, Implementation.JADIOS_GET),
                PerformanceTarget.Figure.OVER_READING.bounded(1.3));
        long edge = edge(quick);
        DatasetSpec planes =
                new DatasetSpec(Format.BP5, Split.FIRST_DIMENSION, List.of(edge, edge, edge), 1, 1, 4, (int) edge);
        add(
                "query",
                "Count what exceeds a value, in 1% of the field's " + count(4 * edge) + " blocks, beside the same",
                Timed.READ,
                BenchmarkJob.reading(planes, AccessPattern.COUNT_ABOVE, 1),
                ADIOS2,
                SPEED.bounded(30));
    }

    private void tools() {
        add(
                "bpls-list",
                "`bpls -l` on 10 steps of 10 small arrays, whole process",
                Timed.LISTING,
                whole(DatasetSpec.series(1000, 10, 10)),
                ADIOS2,
                MEDIAN.bounded(250));
        long doubles = quick ? 50_000 : 10_000_000;
        add(
                "bpls-dump",
                "`bpls -d` of " + count(doubles) + " doubles, whole process",
                Timed.DUMP,
                whole(DatasetSpec.series(doubles, 1, 1)),
                ADIOS2,
                SPEED.bounded(1));
        add(
                "follow",
                "From `endStep` to a following reader",
                Timed.LATENCY,
                whole(DatasetSpec.series(1000, 1, quick ? 6 : 41)),
                ADIOS2,
                SLOWEST.bounded(50));
    }

    private DatasetSpec field(Format format, int writers) {
        return DatasetSpec.field(format, Split.FIRST_DIMENSION, edge(quick), writers);
    }

    private void write(String name, String title, DatasetSpec dataset, Put put, PerformanceTarget... targets) {
        add(name, title, Timed.WRITE, BenchmarkJob.writing(dataset, put), BOTH, targets);
    }

    private void read(
            String name, String title, DatasetSpec dataset, AccessPattern access, PerformanceTarget... targets) {
        add(name, title, Timed.READ, BenchmarkJob.reading(dataset, access, 1), BOTH, targets);
    }

    private void add(
            String name,
            String title,
            Timed timed,
            BenchmarkJob job,
            List<Implementation> peers,
            PerformanceTarget... targets) {
        rows.add(new BenchmarkRow(name, title, timed, job, peers, List.of(targets)));
    }

    private static BenchmarkJob whole(DatasetSpec dataset) {
        return BenchmarkJob.reading(dataset, AccessPattern.OWN_BLOCKS, 1);
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
