package org.jadios.core.read;

import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.StoredVariable;
import org.jadios.storage.MemoryBudget;
import org.jadios.storage.StoredBytes;

/** This rank's own access to array data, which keeps the units that were used last, with their tables. Thread-safe. */
final class UnitCache implements Units, AutoCloseable {
    private static final int MOST_UNITS = 256;
    private static final long MOST_BYTES = Math.min(256L << 20, MemoryBudget.CHUNK_CACHE.bytes());

    private final DataSource data;
    private final Map<Key, Entry> units = new LinkedHashMap<>(16, 0.75f, true);
    private long weight;

    private record Key(String variable, long step, long unit) {}

    private record Entry(StoredBytes bytes, long weight) {}

    UnitCache(DataSource data) {
        this.data = data;
    }

    @Override
    public StoredBytes open(StoredVariable variable, long step, long unit) {
        if (variable.content() instanceof StoredVariable.Units stored
                && !stored.compressed()
                && stored.tile() == null) {
            // A plain block has nothing worth keeping.
            return data.open(variable, unit);
        }
        Key key = new Key(variable.spec().name(), step, unit);
        synchronized (this) {
            Entry entry = units.get(key);
            if (entry != null) {
                return entry.bytes;
            }
        }
        StoredBytes bytes = data.open(variable, unit);
        keep(key, new Entry(bytes, bytes.weight()));
        return bytes;
    }

    /** The newest unit always stays, so that a large block that is read piece by piece is decoded once. */
    private synchronized void keep(Key key, Entry entry) {
        Entry replaced = units.put(key, entry);
        weight += entry.weight - (replaced == null ? 0 : replaced.weight);
        Iterator<Entry> oldestFirst = units.values().iterator();
        while (units.size() > 1 && (units.size() > MOST_UNITS || weight > MOST_BYTES)) {
            weight -= oldestFirst.next().weight;
            oldestFirst.remove();
        }
    }

    Set<String> operators(StoredVariable variable) {
        return data.operators(variable);
    }

    @Override
    public void checkStored(StoredVariable variable, long unit) {
        data.checkStored(variable, unit);
    }

    @Override
    public synchronized void close() {
        units.clear();
        data.close();
    }
}
