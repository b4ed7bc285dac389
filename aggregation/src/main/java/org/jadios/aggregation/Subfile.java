package org.jadios.aggregation;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ObjLongConsumer;
import java.util.stream.LongStream;
import org.jadios.AdiosException;
import org.jadios.Communicator;
import org.jadios.DataType;
import org.jadios.storage.ByteTarget;
import org.jadios.storage.ObjectOutput;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * One rank's access to a data file that several ranks append to. It gives each rank a range of the file, and writes there.
 *
 * <p>A range is found in one of two ways. {@link #writeTogether} lays the ranks' parts end to end. {@link #reserve} needs no messages: a
 * rank that alone writes the file counts by itself, and ranks of one node use the file's length as their shared
 * counter, which they advance under a lock.
 *
 * <p>A network file system writes whole pages of its cache back, so two nodes that change one page can undo each other's
 * bytes. Where nodes share the file, every rank's part therefore starts a new page.
 *
 * <p>In an object store a group's aggregator writes a new object for each step, without gaps and in rising order.
 */
public final class Subfile implements ReservableSpace, AutoCloseable {
    private static final int TAG = 2;
    private static final int CACHE_PAGE = 4096;

    private StoragePath path;
    private final Communicator sharing;
    private final @Nullable Communicator relay;
    private final boolean writes;
    private @Nullable OutputFile file;
    private @Nullable ObjectOutput object;
    private final boolean uploads;
    private final long stripe;
    private final boolean exclusive;
    private final List<Long> reservations = new ArrayList<>();
    private final boolean onOneNode;

    /** Null in a job on one node, where more writes cost less than another copy of the bytes. */
    private final @Nullable PartBuffer partBuffer;

    private boolean counted;
    private long end;

    /**
     * Opens or creates the file on the first of the ranks that share it. The others follow in {@link #agreeOnEnd}, since
     * some file systems fail when several hosts create one file at once.
     *
     * @param sharing the ranks whose bytes go into this file
     * @param relay those of them whose bytes pass through this rank's aggregator, or null if each writes its own
     */
    public Subfile(StoragePath path, RankGroups.Group sharing, RankGroups.@Nullable Group relay, long stripe) {
        this.path = path;
        this.sharing = sharing.comm();
        this.relay = relay == null ? null : relay.comm();
        this.stripe = stripe;
        uploads = false;
        writes = relay == null || relay.comm().rank() == 0;
        exclusive = writes
                && this.sharing.size() == (relay == null ? 1 : relay.comm().size());
        onOneNode = sharing.onOneNode();
        partBuffer = sharing.jobOnOneNode() ? null : new PartBuffer();
        file = this.sharing.rank() == 0 ? path.openOutput() : null;
    }

    /** Prepares a group to write objects in the given folder, each from {@link #startObject} to {@link #commitObject}. */
    public Subfile(StoragePath folder, RankGroups.Group group) {
        path = folder;
        sharing = group.comm();
        relay = sharing;
        stripe = 1;
        uploads = true;
        writes = sharing.rank() == 0;
        exclusive = writes;
        onOneNode = group.onOneNode();
        partBuffer = null;
    }

    /** Starts an empty object, and discards one that was not committed. Local. */
    public void startObject(StoragePath next) {
        discardObject();
        path = next;
        end = 0;
        object = writes ? new ObjectOutput(next) : null;
    }

    /** On the aggregator, stores the object once {@link #writeTogether} has returned. Does nothing on the other ranks. */
    public void commitObject() {
        if (object != null) {
            object.commit(end);
            discardObject();
        }
    }

    private void discardObject() {
        try (ObjectOutput unused = object) {
            object = null;
        }
    }

    /** Returns whether a part must be written in roughly rising order, since it is held in memory until it has no gaps. */
    public boolean needsOrder() {
        return uploads;
    }

    /** Opens the file on the other ranks that write it, and starts all at its present end. Collective. */
    public void agreeOnEnd() {
        end = sharing.broadcast(DataType.INT64, sharing.rank() == 0 ? new long[] {opened().size()} : null, 0)[0];
        if (writes && file == null) {
            file = path.openOutput();
        }
        counted = writes && !exclusive && onOneNode && opened().canLock();
    }

    /** On the rank that opens the file first: returns whether it has no bytes yet. */
    public boolean isEmpty() {
        return opened().size() == 0;
    }

    /** Returns where the bytes end that the ranks had placed by their last collective call. */
    public long end() {
        return end;
    }

    /** Returns whether {@link #reserve} and {@link #write} work on this rank. */
    public boolean canReserve() {
        return exclusive || counted;
    }

    /** Returns up to what size {@link #writeTogether} stores a part in one write, however it is produced. May be 0. */
    public int singleWriteLimit() {
        return partBuffer == null ? 0 : PartBuffer.LIMIT;
    }

    /** Returns whether successive reservations adjoin each other. */
    public boolean isExclusive() {
        return exclusive;
    }

    /** Returns the alignment for that many bytes: the stripe's, unless they would leave most of a stripe empty. */
    public long alignmentFor(long size) {
        return size >= stripe ? stripe : 1;
    }

    @Override
    public long reserve(long size, long alignment) {
        if (exclusive) {
            long position = ReservableSpace.align(end, alignment);
            end = Math.addExact(position, size);
            return position;
        }
        return opened().whileLocked(() -> {
            long position = ReservableSpace.align(Math.max(end, opened().size()), alignment);
            write(Math.addExact(position, size) - 1, ByteBuffer.allocate(1));
            reservations.add(position);
            reservations.add(position + size);
            return position;
        });
    }

    @Override
    public void write(long position, ByteBuffer bytes) {
        (object != null ? object : opened()).write(position, bytes);
    }

    /**
     * Finds a range for each rank's part, and has the producer write all of it, from the position that it is given on.
     * When a rank returns, its part is stored, or on its way to an aggregator that has not returned. Collective.
     */
    public void writeTogether(long size, ObjLongConsumer<ByteTarget> producer) {
        long position = place(size);
        if (object != null) {
            producer.accept(object, position);
            WriteRelay.receiveInOrder(sharing, object);
            return;
        }
        if (file == null) {
            WriteRelay.send(Objects.requireNonNull(relay), target -> producer.accept(target, position));
            return;
        }
        if (partBuffer != null && size > 0 && size <= PartBuffer.LIMIT) {
            partBuffer.write((int) size, producer, file, position);
        } else {
            producer.accept(file, position);
        }
        if (relay != null && relay.size() > 1) {
            WriteRelay.receive(relay, file);
        }
    }

    private long place(long size) {
        if (sharing.size() == 1) {
            return reserve(size, alignmentFor(size));
        }
        long[] mine = LongStream.concat(
                        LongStream.of(size), reservations.stream().mapToLong(Long::longValue))
                .toArray();
        reservations.clear();
        List<long[]> all = sharing.gather(DataType.INT64, mine, 0);
        if (sharing.rank() != 0) {
            long[] answer = sharing.receive(DataType.INT64, 0, TAG);
            end = answer[1];
            return answer[0];
        }
        passReservations(all);
        long[] positions = new long[all.size()];
        for (int rank = 0; rank < positions.length; rank++) {
            long length = all.get(rank)[0];
            long inStripe = ReservableSpace.align(end, alignmentFor(length));
            positions[rank] = ReservableSpace.align(inStripe, onOneNode || exclusive || length == 0 ? 1 : CACHE_PAGE);
            end = Math.addExact(positions[rank], length);
        }
        for (int rank = 1; rank < positions.length; rank++) {
            sharing.send(DataType.INT64, new long[] {positions[rank], end}, rank, TAG);
        }
        return positions[0];
    }

    /** Moves the end past what the ranks reserved. If two ranges overlap, the locks have failed, and so must the step. */
    private void passReservations(List<long[]> all) {
        List<long[]> ranges = new ArrayList<>();
        for (long[] ofRank : all) {
            for (int i = 1; i < ofRank.length; i += 2) {
                ranges.add(new long[] {ofRank[i], ofRank[i + 1]});
            }
        }
        ranges.sort(Comparator.comparingLong(range -> range[0]));
        for (long[] range : ranges) {
            if (range[0] < end) {
                throw new AdiosException(
                        ("Two ranks were given offset %s of %s, so its file system does not honour locks."
                                        + " Set AggregationType to TwoLevelShm")
                                .formatted(range[0], path));
            }
            end = range[1];
        }
    }

    /** Makes what this rank wrote durable. */
    public void sync() {
        if (file != null) {
            file.sync();
        }
    }

    private OutputFile opened() {
        return Objects.requireNonNull(file);
    }

    @Override
    public void close() {
        discardObject();
        if (file != null) {
            file.close();
        }
    }
}
