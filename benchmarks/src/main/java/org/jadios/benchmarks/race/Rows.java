package org.jadios.benchmarks.race;

import static org.jadios.benchmarks.race.Target.Figure.CALLS_PER_RUN;
import static org.jadios.benchmarks.race.Target.Figure.MEDIAN;
import static org.jadios.benchmarks.race.Target.Figure.OVER_BARE;
import static org.jadios.benchmarks.race.Target.Figure.SIZE;
import static org.jadios.benchmarks.race.Target.Figure.SLOWEST;
import static org.jadios.benchmarks.race.Target.Figure.SPEED;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jadios.benchmarks.race.Row.Timed;
import org.jadios.benchmarks.workload.Access;
import org.jadios.benchmarks.workload.Dataset;
import org.jadios.benchmarks.workload.Dataset.Format;
import org.jadios.benchmarks.workload.Dataset.Split;
import org.jadios.benchmarks.workload.Job;
import org.jadios.benchmarks.workload.Job.Put;

/** The table's rows and their targets. */
public final class Rows {
    private static final List<Side> BOTH = List.of(Side.ADIOS2, Side.BARE);
    private static final List<Side> ADIOS2 = List.of(Side.ADIOS2);

    private final List<Row> rows = new ArrayList<>();
    private final boolean quick;

    private Rows(boolean quick) {
        this.quick = quick;
    }

    /** Returns all rows, at their true sizes or at small ones. */
    public static List<Row> all(boolean quick) {
        Rows table = new Rows(quick);
        table.fields();
        table.smallArrays();
        table.compression();
        table.restart();
        table.hdf5();
        table.tools();
        return List.copyOf(table.rows);
    }

    /** Returns the edge of each rank's cube of the field. */
    static long edge(boolean quick) {
        return quick ? 48 : 256;
    }

    private void fields() {
        Dataset field = field(Format.BP5, 1);
        Target[] writing = {SPEED.bounded(2), OVER_BARE.bounded(1.2)};
        write("write-deferred", "Write the field, deferred puts", field, Put.DEFERRED, writing);
        write("write-put", "Write the field, immediate puts", field, Put.IMMEDIATE, writing);
        write(
                "write-mpi",
                "Write the field, 2 MPI ranks",
                field(Format.BP5, 2),
                Put.DEFERRED,
                SPEED.bounded(2),
                OVER_BARE.bounded(1.3));
        write("write-durable", "Write the field and sync it to the disk", field, Put.DURABLE);
        read(
                "read-field",
                "Read the field into existing arrays",
                field,
                Access.OWN_BLOCKS,
                SPEED.bounded(6),
                OVER_BARE.bounded(1.5));
        add("read-cold", "Read the field from a cold cache", Timed.COLD_READ, whole(field), BOTH);
        read("read-planes", "Read 8 planes `[all, j, all]` per step", field, Access.PLANES_J, SPEED.bounded(30));
        add(
                "read-planes-k",
                "Read 8 planes `[all, all, k]` per step",
                Timed.READ,
                Job.reading(field, Access.PLANES_K, 1),
                ADIOS2);
        read("read-boxes", "Read 16 boxes of 32x32x32 per step", field, Access.BOXES, SPEED.bounded(3));
    }

    private void smallArrays() {
        Dataset series = Dataset.series(16, 200, quick ? 20 : 1000);
        write(
                "write-small",
                "Write " + count(series.steps()) + " steps of 200 arrays of 16 doubles",
                series,
                Put.DEFERRED,
                SPEED.bounded(2));
        read(
                "read-last-step",
                "Open those, read one array of the last step",
                series,
                Access.LAST_STEP,
                SPEED.bounded(20));
        read("read-all-steps", "Open those, read one array over all steps", series, Access.ALL_STEPS, SPEED.bounded(2));
    }

    private void compression() {
        Dataset field = field(Format.ZSTD, 1);
        add(
                "zstd-write",
                "Write the field with zstd",
                Timed.WRITE,
                Job.writing(field, Put.DEFERRED),
                ADIOS2,
                SPEED.bounded(1.3),
                SIZE.bounded(1.1));
        add("zstd-read", "Read all of it", Timed.READ, whole(field), ADIOS2, SPEED.bounded(2));
        add(
                "zstd-boxes",
                "Read 16 boxes of 32x32x32 per step of it",
                Timed.READ,
                Job.reading(field, Access.BOXES, 1),
                ADIOS2,
                SPEED.bounded(30));
    }

    private void restart() {
        long count = quick ? 100_000 : 20_000_000;
        Dataset particles = new Dataset(Format.BP5, Split.JOINED_ROWS, List.of(count, 3L), 8, 2, 1);
        String title = "2 MPI ranks read shares of " + count(count) + " particles (two arrays `[n, 3]`) that 8 wrote";
        add("restart", title, Timed.READ, Job.reading(particles, Access.SHARES, 2), BOTH, SPEED.bounded(3));
    }

    private void hdf5() {
        Dataset field = field(Format.HDF5, 1);
        write("hdf5-write", "Write the field as HDF5", field, Put.DEFERRED, SPEED.bounded(1));
        read("hdf5-read", "Read it", field, Access.OWN_BLOCKS, SPEED.bounded(1));
        add("hdf5-jhdf", "Read it, beside jhdf", Timed.READ, whole(field), List.of(Side.JHDF));
        write("hdf5-write-mpi", "Write it on 2 MPI ranks", field(Format.HDF5, 2), Put.DEFERRED, SPEED.bounded(1));
        Dataset columns = Dataset.field(Format.HDF5, Split.LAST_DIMENSION, edge(quick), 2);
        write(
                "hdf5-write-columns",
                "The same, divided along the last dimension",
                columns,
                Put.DEFERRED,
                CALLS_PER_RUN.bounded(0.1));
    }

    private void tools() {
        add(
                "bpls-list",
                "`bpls -l` on 10 steps of 10 small arrays, whole process",
                Timed.LISTING,
                whole(Dataset.series(1000, 10, 10)),
                ADIOS2,
                MEDIAN.bounded(300));
        long doubles = quick ? 50_000 : 10_000_000;
        add(
                "bpls-dump",
                "`bpls -d` of " + count(doubles) + " doubles, whole process",
                Timed.DUMP,
                whole(Dataset.series(doubles, 1, 1)),
                ADIOS2,
                SPEED.bounded(1));
        add(
                "follow",
                "From `endStep` to a following reader",
                Timed.LATENCY,
                whole(Dataset.series(1000, 1, quick ? 6 : 41)),
                ADIOS2,
                SLOWEST.bounded(50));
    }

    private Dataset field(Format format, int writers) {
        return Dataset.field(format, Split.FIRST_DIMENSION, edge(quick), writers);
    }

    private void write(String name, String title, Dataset dataset, Put put, Target... targets) {
        add(name, title, Timed.WRITE, Job.writing(dataset, put), BOTH, targets);
    }

    private void read(String name, String title, Dataset dataset, Access access, Target... targets) {
        add(name, title, Timed.READ, Job.reading(dataset, access, 1), BOTH, targets);
    }

    private void add(String name, String title, Timed timed, Job job, List<Side> rivals, Target... targets) {
        rows.add(new Row(name, title, timed, job, rivals, List.of(targets)));
    }

    private static Job whole(Dataset dataset) {
        return Job.reading(dataset, Access.OWN_BLOCKS, 1);
    }

    private static String count(long number) {
        return String.format(Locale.ROOT, "%,d", number);
    }
}
