package org.jadios.sst.write;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.UsageException;
import org.jadios.bp.bp5.record.AttributeRecord;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.core.engine.Failures;
import org.jadios.sst.net.ContactFile;
import org.jadios.sst.net.SstNode;
import org.jadios.sst.wire.NodeAddress;
import org.jadios.sst.wire.RecordFormat;
import org.jadios.sst.wire.WriterResponse;
import org.jspecify.annotations.Nullable;

/**
 * Rank 0's part of an SST writer: it owns the contact file, admits readers, and turns the records of all ranks into steps
 * for the {@link StepQueue}.
 */
final class StepPublisher {
    private static final Duration PREDECESSOR_WAIT = Duration.ofSeconds(2);

    /** About what the queue's own objects take for a step. */
    private static final int STEP_OVERHEAD = 512;

    private final ContactFile file;
    private final long streamHandle = SstNode.newHandle();
    private final StepQueue queue;
    private final long memoryLimit;
    private final Map<String, Attribute> attributes = new LinkedHashMap<>();
    private final Map<Integer, RecordFormat> formatOfRank = new HashMap<>();

    private volatile List<WriterResponse.Rank> ranks = List.of();
    private volatile boolean closed;
    private List<RecordFormat> formats = List.of();
    private @Nullable MetadataBytes attributeRecord;

    /**
     * One rank's share of a step.
     *
     * @param format null if it is that of the rank's last record
     * @param load as in {@link StepContent}
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Share(byte[] record, @Nullable RecordFormat format, double load) {}

    StepPublisher(ContactFile file, StepQueue queue, long memoryLimit) {
        this.file = file;
        this.queue = queue;
        this.memoryLimit = memoryLimit;
    }

    long streamHandle() {
        return streamHandle;
    }

    StepQueue queue() {
        return queue;
    }

    /** Writes the contact file, in place of a dead writer's. */
    void advertise(SstNode node, List<WriterResponse.Rank> writers) {
        ContactFile.Contact earlier = file.read();
        if (earlier != null && answers(node, earlier.address())) {
            throw new UsageException("another writer is streaming under that name, at " + earlier.address());
        }
        ranks = List.copyOf(writers);
        file.write(streamHandle, writers.get(0).contact());
    }

    private static boolean answers(SstNode node, NodeAddress address) {
        try {
            node.connect(address, "an earlier writer", PREDECESSOR_WAIT, new EndWatcher(() -> {}))
                    .abort(new AdiosException("no longer needed"));
            return true;
        } catch (IOException dead) {
            return false;
        }
    }

    WriterResponse responseTo(AttachedReader reader) {
        return new WriterResponse(reader.controlHandle, ranks, true, true, true, queue.isOnDemand());
    }

    /** Goes on without a reader whose connection has ended. */
    void lose(AttachedReader reader, @Nullable Throwable failure) {
        if (!closed) {
            Failures.warn("%s: the stream goes on without %s, which %s%s"
                    .formatted(
                            file,
                            reader.connection,
                            reader.isActive() ? "was lost" : "did not finish joining (ADIOS2 must be 2.11 or 2.12)",
                            failure == null ? "" : ": " + failure.getMessage()));
        }
        queue.detach(reader);
    }

    /** Queues a step, which may wait for readers. */
    void publish(long number, List<Share> shares, List<Attribute> changedAttributes) {
        boolean newFormats = !changedAttributes.isEmpty() && attributeRecord == null;
        long metadata = STEP_OVERHEAD;
        if (!changedAttributes.isEmpty()) {
            changedAttributes.forEach(attribute -> attributes.put(attribute.name(), attribute));
            attributeRecord = new MetadataBytes(AttributeRecord.encode(List.copyOf(attributes.values())), "", 0);
            metadata += attributeRecord.size();
        }
        List<MetadataBytes> records = new ArrayList<>(shares.size());
        double load = 0;
        for (Share share : shares) {
            if (share.format != null) {
                formatOfRank.put(records.size(), share.format);
                metadata += share.format.description().length;
                newFormats = true;
            }
            records.add(new MetadataBytes(ByteBuffer.wrap(share.record), "", 0));
            metadata += share.record.length;
            load = Math.max(load, share.load);
        }
        if (newFormats) {
            formats = distinctFormats();
        }
        queue.add(new StepContent(number, records, formats, attributeRecord, load + (double) metadata / memoryLimit));
    }

    private List<RecordFormat> distinctFormats() {
        Map<FormatId, RecordFormat> distinct = new LinkedHashMap<>();
        formatOfRank.replaceAll((rank, format) -> distinct.computeIfAbsent(format.id(), id -> format));
        if (attributeRecord != null) {
            distinct.put(AttributeRecord.format().id(), RecordFormat.of(AttributeRecord.format()));
        }
        return List.copyOf(distinct.values());
    }

    /** Removes the contact file. Connections that end from now on are no loss. */
    void close() {
        closed = true;
        if (!ranks.isEmpty()) {
            file.delete(streamHandle);
        }
    }
}
