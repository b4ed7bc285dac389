package org.jadios.spark.read;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.jadios.QueryPart;
import org.jadios.core.query.PlannedCells;
import org.jadios.spark.read.TablePlanner.PlannedStep;

/** Cuts steps into parts, and packs those, in order, into tasks of about equal bytes. It follows Spark's settings for files. */
final class TaskPacker {
    /** So many parts to a task let the tasks come out even. */
    private static final int PARTS_PER_TASK = 8;

    /** Spark's least size of a task is meant for compressed files. Our bytes are counted unpacked, and take less work each. */
    private static final int LEAST_PARTS_PER_TASK = 4;

    /** The bytes that take as long to read as a part takes to open. */
    private static final int PART_COST = 64 << 10;

    private final int slots;
    private final long leastBytes;
    private final long mostBytes;

    /** The steps that wait until the size of a task is known. */
    private final List<PlannedCells> waiting = new ArrayList<>();

    private final List<QueryPart> parts = new ArrayList<>();
    private final Map<Long, Long> fileNumbers = new HashMap<>();
    private long bytes;

    /** How many tasks can run at once, the bytes that are worth a part, and the most of a task. */
    record Limits(int slots, long leastBytes, long mostBytes) {
        /** Spark makes a query's session the active one while it optimises, but not whenever it asks for the tasks. */
        static Limits ofActiveSession() {
            SQLConf settings = SQLConf.get();
            int slots = settings.filesMinPartitionNum().isDefined()
                    ? (Integer) settings.filesMinPartitionNum().get()
                    : SparkSession.active().sparkContext().defaultParallelism();
            return new Limits(slots, settings.filesOpenCostInBytes(), settings.filesMaxPartitionBytes());
        }
    }

    TaskPacker(Limits limits) {
        slots = Math.max(1, limits.slots);
        leastBytes = Math.max(1, limits.leastBytes);
        mostBytes = Math.max(1, limits.mostBytes);
    }

    void add(PlannedStep step) {
        if (step.fileNumber() != step.plan().step()) {
            fileNumbers.put(step.plan().step(), step.fileNumber());
        }
        waiting.add(step.plan());
        bytes += step.plan().bytes();
        if (bytes / slots >= mostBytes) {
            splitWaiting(mostBytes);
        }
    }

    /** Returns the bytes of the elements of all steps. */
    long bytes() {
        return bytes;
    }

    private void splitWaiting(long bytesPerTask) {
        // Small tasks gain less from being even than their parts would cost.
        long bytesPerPart = Math.max(bytesPerTask / PARTS_PER_TASK, Math.min(bytesPerTask, leastBytes));
        for (PlannedCells step : waiting) {
            parts.addAll(step.split(bytesPerPart, bytesPerTask));
        }
        waiting.clear();
    }

    /** Every slot gets as many tasks, unless there is too little work for that. */
    private long taskCount(long work) {
        long needed = work / mostBytes + 1;
        return needed > slots
                ? (needed + slots - 1) / slots * slots
                : Math.max(needed, Math.min(slots, work / LEAST_PARTS_PER_TASK / leastBytes));
    }

    List<ReadTask> tasks() {
        splitWaiting(bytes / taskCount(bytes) + 1);
        long work = bytes + (long) parts.size() * PART_COST;
        double perTask = (double) work / (double) taskCount(work);
        List<ReadTask> tasks = new ArrayList<>();
        long done = 0;
        long current = -1;
        for (QueryPart part : parts) {
            long weight = part.bytes() + PART_COST;
            long number = (long) ((done + weight / 2.0) / perTask);
            if (number != current) {
                tasks.add(new ReadTask(new ArrayList<>(), new HashMap<>()));
                current = number;
            }
            ReadTask task = tasks.get(tasks.size() - 1);
            task.parts().add(part);
            Long fileNumber = fileNumbers.get(part.step());
            if (fileNumber != null) {
                task.fileNumbers().put(part.step(), fileNumber);
            }
            done += weight;
        }
        return tasks;
    }
}
