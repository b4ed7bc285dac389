package org.jadios.spark.write;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.api.java.function.Function2;
import org.apache.spark.sql.catalyst.InternalRow;
import org.jadios.UsageException;
import org.jadios.core.TaskWriting;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.TaskFormat;
import org.jadios.core.write.TaskWriter;
import org.jadios.spark.hadoop.DatasetAddress;

/**
 * The work of one task: it writes the rows of a partition, and returns its result for the driver. It holds one block of each
 * column in memory.
 *
 * @param blockRows the rows of a block, or 0 to choose by their size
 */
@SuppressWarnings("ArrayRecordComponent")
record PartitionWrite(DatasetAddress address, byte[] ticket, List<StoredColumn> columns, int blockRows)
        implements Function2<Integer, Iterator<InternalRow>, Iterator<byte[]>> {
    /** A megabyte of doubles: long enough to read at full speed, and short enough for a filter to skip most blocks. */
    private static final int DEFAULT_ROWS = 1 << 17;

    private static final long DEFAULT_BYTES = 16L << 20;

    @Override
    public Iterator<byte[]> call(Integer partition, Iterator<InternalRow> rows) {
        try (TaskWriter writer = TaskWriting.attempt(address.storagePath(), ticket, partition)) {
            if (rows.hasNext()) {
                write(partition, rows, writer);
            }
            stopIfKilled();
            return List.of(writer.finish()).iterator();
        }
    }

    private void write(int partition, Iterator<InternalRow> rows, TaskWriter writer) {
        InternalRow first = rows.next();
        ColumnBuffer[] buffers = buffersFor(first, partition);
        int capacity = rowsOfBlock(buffers);
        List<Object> elements = new ArrayList<>();
        List<long[]> extents = new ArrayList<>();
        for (ColumnBuffer buffer : buffers) {
            buffer.allocate(capacity);
            elements.add(buffer.elements());
            extents.add(buffer.extents());
        }
        add(buffers, 0, first, partition);
        int filled = 1;
        while (rows.hasNext()) {
            if (filled == capacity) {
                stopIfKilled();
                writer.put(filled, elements, extents);
                filled = 0;
            }
            add(buffers, filled++, rows.next(), partition);
        }
        writer.put(filled, elements, extents);
    }

    private ColumnBuffer[] buffersFor(InternalRow first, int partition) {
        ColumnBuffer[] buffers = new ColumnBuffer[columns.size()];
        for (int column = 0; column < buffers.length; column++) {
            try {
                buffers[column] = new ColumnBuffer(columns.get(column), column, first);
            } catch (UsageException e) {
                throw failed(column, partition, e);
            }
        }
        return buffers;
    }

    private int rowsOfBlock(ColumnBuffer[] buffers) {
        long rowBytes = 0;
        for (ColumnBuffer buffer : buffers) {
            rowBytes += Math.max(1, buffer.bytesPerRow());
        }
        long rows = blockRows == 0
                ? Math.min(DEFAULT_ROWS, DEFAULT_BYTES / rowBytes)
                : Math.min(blockRows, TaskFormat.Part.LARGEST_BLOCK / rowBytes);
        return (int) Math.max(1, rows);
    }

    private void add(ColumnBuffer[] buffers, int number, InternalRow row, int partition) {
        for (int column = 0; column < buffers.length; column++) {
            try {
                buffers[column].set(number, row);
            } catch (UsageException e) {
                throw failed(column, partition, e);
            }
        }
    }

    private RuntimeException failed(int column, int partition, UsageException failure) {
        return Failures.within(
                "Cannot write the column '%s' of partition %s to %s"
                        .formatted(columns.get(column).name(), partition, address),
                failure);
    }

    /** Spark only marks an attempt that has lost or was cancelled, and not every source of rows looks at the mark. */
    private static void stopIfKilled() {
        if (TaskContext.get().isInterrupted()) {
            throw new TaskKilledException();
        }
    }
}
