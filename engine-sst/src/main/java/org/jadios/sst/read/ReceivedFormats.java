package org.jadios.sst.read;

import java.util.HashMap;
import java.util.Map;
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
    private long receivedBytes;
    private long decodedBytes;

    synchronized void add(RecordFormat format) {
        if (received.putIfAbsent(format.id(), format) == null) {
            receivedBytes += format.description().length + FormatId.SIZE;
            MemoryBudget.ONE_ALLOCATION.admit(receivedBytes, "The list of the writer's variables");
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
