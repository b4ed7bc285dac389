package org.jadios.sst.read;

import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.FormatLookup;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.bp.bp5.record.RecordSchema;
import org.jadios.sst.wire.RecordFormat;
import org.jadios.storage.MemoryBudget;
import org.jspecify.annotations.Nullable;

/** The formats of the BP5 records that a writer has sent, each decoded when it is first needed. Thread-safe. */
final class ReceivedFormats implements FormatLookup {
    private static final long MOST_DECODED_BYTES = 4 << 20;

    private final Map<FormatId, RecordFormat> received = new HashMap<>();
    private final Map<FormatId, RecordSchema> decoded = new HashMap<>();

    /** For each format of variable records, the last step that has it. The least recently used comes first. */
    private final Map<FormatId, Long> lastUse = new LinkedHashMap<>(16, 0.75f, true);

    private long receivedBytes;
    private long decodedBytes;

    synchronized void add(RecordFormat format) {
        if (received.putIfAbsent(format.id(), format) == null) {
            receivedBytes += bytesOf(format);
            MemoryBudget.STAGING.admit(receivedBytes, "The list of the writer's variables");
        }
    }

    private static long bytesOf(RecordFormat format) {
        return (long) format.description().length + FormatId.SIZE;
    }

    /** Notes which formats the newest step's variable records have. */
    synchronized void use(long step, List<MetadataBytes> records) {
        for (MetadataBytes record : records) {
            FormatId id = FormatId.read(record.buffer(), 0);
            if (received.containsKey(id)) {
                lastUse.put(id, step);
            }
        }
    }

    /**
     * Makes room by dropping formats that only earlier steps had, since each new variable brings a new format that lists all
     * the others too. They stay while there is room: ADIOS2 does not send one again when another of its ranks comes to it.
     */
    synchronized void forgetBefore(long step) {
        Iterator<Map.Entry<FormatId, Long>> oldestFirst = lastUse.entrySet().iterator();
        while (receivedBytes > MemoryBudget.METADATA_CACHE.bytes() && oldestFirst.hasNext()) {
            Map.Entry<FormatId, Long> oldest = oldestFirst.next();
            if (oldest.getValue() >= step) {
                return;
            }
            receivedBytes -= bytesOf(Objects.requireNonNull(received.remove(oldest.getKey())));
            oldestFirst.remove();
        }
    }

    synchronized boolean has(MetadataBytes record) {
        return received.containsKey(FormatId.read(record.buffer(), 0));
    }

    @Override
    public synchronized RecordSchema of(MetadataBytes record, boolean checked) {
        FormatId id = FormatId.read(record.buffer(), 0);
        RecordSchema schema = decoded.get(id);
        if (schema != null) {
            return schema;
        }
        RecordFormat format = received.get(id);
        if (format == null) {
            throw record.damaged(0, "the format " + id + " of a record was never sent");
        }
        if (decodedBytes > MOST_DECODED_BYTES) {
            decoded.clear();
            decodedBytes = 0;
        }
        MetadataBytes description = format.bytes(record.source());
        schema = new RecordSchema(FfsFormat.decode(description), description, true, this);
        decodedBytes += description.size();
        decoded.put(id, schema);
        return schema;
    }

    @Override
    public synchronized @Nullable FfsFormat find(FormatId id) {
        RecordFormat format = received.get(id);
        return format == null ? null : FfsFormat.decode(format.bytes("the format " + id));
    }
}
