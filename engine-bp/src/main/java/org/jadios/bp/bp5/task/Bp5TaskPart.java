package org.jadios.bp.bp5.task;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import org.jadios.DataType;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.BlockLocations;
import org.jadios.bp.bp5.record.PageChecksums;
import org.jadios.bp.bp5.record.RecordWriter;
import org.jadios.bp.bp5.write.BlockWriter;
import org.jadios.codec.BlockDescription;
import org.jadios.codec.Encoder;
import org.jadios.core.engine.BlockScan;
import org.jadios.core.engine.PutData;
import org.jadios.core.engine.PutVariable;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.TaskFormat;
import org.jadios.storage.SequentialOutput;
import org.jadios.storage.Workers;

/**
 * One attempt of a task, which is the step's writer of the same number. It fills a whole subfile from front to back. Nothing
 * in the file or the record depends on the number that the subfile gets later.
 */
public final class Bp5TaskPart implements TaskFormat.Part {
    private final Stream stream;
    private final BlockWriter blocks;
    private final RecordWriter records;
    private final BlockLocations places = new BlockLocations();

    /** Starts the attempt, given what {@link Bp5Committer#ticket} returned. */
    public Bp5TaskPart(Bp5Folder folder, byte[] ticket, int task, SequentialOutput file) {
        Bp5Ticket given = Bp5Ticket.decode(ticket);
        stream = new Stream(file);
        blocks = new BlockWriter(PageChecksums.of(given.salt(), given.step(), task), Workers.NONE);
        records = new RecordWriter(given.fields().fieldsOf(task, folder));
    }

    @Override
    public void put(PutVariable variable, int block, PutData data) {
        BlockScan scan = new BlockScan(data);
        Encoder compression = variable.compression();
        long position = stream.reserved;
        long size = data.size();
        if (compression != null) {
            size = blocks.compress(scan, describe(variable, block), compression, stream);
        } else if (size > 0) {
            blocks.write(scan, stream, stream.reserve(blocks.footprint(size), 1));
        }
        places.set(variable, block, position, size);
        places.setMinMax(variable, block, scan);
    }

    private static BlockDescription describe(PutVariable variable, int block) {
        DataType<?, ?> type = variable.declaration().type();
        int ndim = variable.declaration().ndim();
        long[] count = Arrays.copyOfRange(variable.counts(), block * ndim, (block + 1) * ndim);
        return new BlockDescription(type, type.size(), count, ByteOrder.LITTLE_ENDIAN, -1);
    }

    /** Returns the variable record and then its format, as a {@link RankMessage}. */
    @Override
    public byte[] finish(List<PutVariable> variables) {
        ByteBuffer encoded = records.encode(variables, places, stream.reserved);
        byte[] record = new byte[encoded.remaining()];
        encoded.get(record);
        return new RankMessage.Out()
                .putBytes(record)
                .putBytes(records.format().bytes())
                .toArray();
    }

    /** Takes the writes of a {@link BlockWriter}, which come in order if it has one thread and no block is too large. */
    private static final class Stream implements ReservableSpace {
        private final SequentialOutput file;
        private long reserved;
        private long written;

        Stream(SequentialOutput file) {
            this.file = file;
        }

        @Override
        public long reserve(long size, long alignment) {
            long position = reserved;
            reserved += size;
            return position;
        }

        @Override
        public void write(long position, ByteBuffer bytes) {
            if (position != written) {
                throw new IllegalStateException("a write at %s follows one up to %s".formatted(position, written));
            }
            written += bytes.remaining();
            file.write(bytes);
        }
    }
}
