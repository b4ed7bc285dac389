package org.jadios.bp.bp5.read;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.DamagedException;
import org.jadios.aggregation.ReservableSpace;
import org.jadios.bp.bp5.record.FfsFormat;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.FormatLookup;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.bp.bp5.record.RecordSchema;
import org.jadios.storage.FilePool;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * Finds the formats in BP5's {@code mmd.0} by their IDs. It knows where each lies, and keeps those that were decoded
 * lately.
 */
public final class FormatTable implements FormatLookup {
    private static final long MOST_DECODED_BYTES = 4 << 20;

    private final StoragePath file;
    private final FilePool files;
    private final ByteOrder order;
    private final Map<FormatId, List<Place>> places = new HashMap<>();
    private final Map<FormatId, RecordSchema> decoded = new HashMap<>();
    private final List<String> damage = new ArrayList<>();
    private long decodedBytes;
    private long end;
    private long tail;

    private record Place(long position, long length) {}

    FormatTable(StoragePath file, FilePool files, ByteOrder order) {
        this.file = file;
        this.files = files;
        this.order = order;
    }

    /** Finds the entries that were appended since the last call. */
    void scan() {
        RecordScanBuffer scan = new RecordScanBuffer(files, file, end, order);
        ByteBuffer bytes = scan.bytes();
        int head = FfsFormat.ENTRY_PREFIX + FfsFormat.HEADER;
        for (int at = scan.load(end, head); at >= 0; at = scan.load(end, head)) {
            long stated = bytes.getLong(at + 8);
            FormatId id = FormatId.read(bytes, at + 16);
            long own = FfsFormat.lengthAt(bytes, at + FfsFormat.ENTRY_PREFIX);
            // The length is stored three times, and two that agree outvote a damaged one.
            long length = pads(stated, own) || pads(stated, id.length())
                    ? stated
                    : own == id.length() ? ReservableSpace.align(own, 8) : 0;
            long start = end + FfsFormat.ENTRY_PREFIX;
            if (length < FfsFormat.HEADER || length > scan.fileSize() - start) {
                break;
            }
            if (length != stated || bytes.getLong(at) != FormatId.SIZE) {
                damage.add("%s, offset %s: the lengths of a format are damaged".formatted(file, end));
            }
            // An append stores formats again. Keep the first copy and the newest, which can replace a damaged first
            // one.
            Place place = new Place(start, length);
            List<Place> earlier = places.get(id);
            places.put(id, earlier == null ? List.of(place) : List.of(earlier.get(0), place));
            end = start + length;
        }
        tail = scan.fileSize() - end;
    }

    private static boolean pads(long stated, long length) {
        return stated == length || stated == ReservableSpace.align(length, 8);
    }

    /** Returns where the last whole entry ends. */
    public long end() {
        return end;
    }

    /** Returns the number of bytes after the last whole entry. */
    public long tail() {
        return tail;
    }

    /** Returns the faults that the scan worked around. */
    List<String> damage() {
        return damage;
    }

    /** Returns whether the format that a record names is there. */
    public boolean has(MetadataBytes record) {
        return places.containsKey(FormatId.read(record.buffer(), 0));
    }

    /** Returns whether some copy of a format has the hash that its ID gives. */
    public boolean hasIntact(FormatId id) {
        try {
            return places.containsKey(id) && load(id, true).intact();
        } catch (DamagedException e) {
            return false;
        }
    }

    @Override
    public RecordSchema of(MetadataBytes record, boolean checked) {
        FormatId id = FormatId.read(record.buffer(), 0);
        if (!decoded.containsKey(id) && !places.containsKey(id)) {
            scan();
            if (!places.containsKey(id)) {
                throw record.damaged(0, "the record's format " + id + " is not in " + file);
            }
        }
        return load(id, checked);
    }

    private RecordSchema load(FormatId id, boolean checked) {
        RecordSchema schema = decoded.get(id);
        if (schema != null && (schema.intact() || !checked)) {
            return schema;
        }
        List<Place> copies = Objects.requireNonNull(places.get(id));
        for (Place place : copies) {
            MetadataBytes stored = MetadataReads.read(files, file, place.position, place.length, order);
            if (isIntact(id, stored)) {
                return keep(id, stored, true);
            }
        }
        MetadataBytes first = MetadataReads.read(files, file, copies.get(0).position, copies.get(0).length, order);
        if (checked) {
            throw first.damaged(0, "format " + id + " does not match its checksum");
        }
        return keep(id, first, false);
    }

    @Override
    public @Nullable FfsFormat find(FormatId id) {
        for (Place place : places.getOrDefault(id, List.of())) {
            MetadataBytes stored = MetadataReads.read(files, file, place.position, place.length, order);
            if (isIntact(id, stored)) {
                return FfsFormat.decode(stored);
            }
        }
        return null;
    }

    private static boolean isIntact(FormatId id, MetadataBytes stored) {
        return id.length() <= stored.size()
                && FormatId.of(stored.copy(0, id.length())).equals(id);
    }

    private RecordSchema keep(FormatId id, MetadataBytes stored, boolean intact) {
        if (decodedBytes > MOST_DECODED_BYTES) {
            decoded.clear();
            decodedBytes = 0;
        }
        RecordSchema schema = new RecordSchema(FfsFormat.decode(stored), stored, intact, this);
        decodedBytes += stored.size();
        decoded.put(id, schema);
        return schema;
    }

    /** Returns false if every format is intact and none has the variable. */
    boolean mayHave(String name) {
        try {
            scan();
            for (FormatId id : places.keySet()) {
                if (load(id, true).variable(name) != null) {
                    return true;
                }
            }
            return tail > 0 || places.isEmpty();
        } catch (DamagedException e) {
            return true;
        }
    }
}
