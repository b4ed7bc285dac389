package org.jadios.bp.bp4;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one BP4 or BP3 step, decoded from its index entries on demand. A variable has several entries if the
 * writer flushed within the step.
 */
final class Bp4Step implements StoredStep {
    /** About what the objects of one entry take. */
    private static final int ENTRY_BYTES = 400;

    private final Map<String, List<IndexEntry>> entries = new LinkedHashMap<>();
    private final Map<String, VariableSpec<?>> specs = new HashMap<>();
    private final ProducerInfo origin;
    private final boolean columnMajor;
    private final KindInference kinds;
    private final @Nullable Bp4RunMark run;
    private long weight = 1024;

    Bp4Step(
            List<IndexEntry> all,
            ProducerInfo origin,
            boolean columnMajor,
            KindInference kinds,
            @Nullable Bp4RunMark run) {
        this.run = run;
        this.origin = origin;
        this.columnMajor = columnMajor;
        this.kinds = kinds;
        for (IndexEntry entry : all) {
            weight += ENTRY_BYTES + 2L * entry.name().length() + entry.sets().remaining();
            if (entry.sets().remaining() > 0) {
                entries.computeIfAbsent(entry.name(), name -> new ArrayList<>(1))
                        .add(entry);
            }
        }
    }

    @Override
    public Collection<VariableSpec<?>> variables() {
        List<VariableSpec<?>> all = new ArrayList<>();
        entries.keySet().forEach(name -> all.add(Objects.requireNonNull(spec(name))));
        return all;
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        List<IndexEntry> own = entries.get(name);
        return own == null ? null : specs.computeIfAbsent(name, unused -> describe(own));
    }

    private VariableSpec<?> describe(List<IndexEntry> own) {
        IndexEntry first = own.get(0);
        if (!first.hasKnownType() || first.typeCode() == IndexEntry.STRING_ARRAY) {
            String reason = "it has the unknown type number " + first.typeCode();
            return new VariableSpec<>(first.name(), DataType.STRUCT, Kind.LOCAL_ARRAY, 1, reason);
        }
        if (own.stream().anyMatch(entry -> entry.typeCode() != first.typeCode())) {
            throw first.sets().damaged("'" + first.name() + "' has two types in one step");
        }
        Kind kind = kinds.of(own);
        if (first.type() == DataType.STRING && !kind.isValue()) {
            throw first.sets().damaged("'" + first.name() + "' is an array of strings");
        }
        String reason = new Characteristics(first.sets().copy(), first, Characteristics.Of.VARIABLE, origin).unreadable;
        return new VariableSpec<>(first.name(), first.type(), kind, first.type().size(), reason);
    }

    @Override
    public StoredVariable variable(String name) {
        VariableSpec<?> spec = Objects.requireNonNull(spec(name));
        if (spec.unreadable() != null) {
            StoredVariable.Content none = spec.kind().isValue()
                    ? new StoredVariable.Values(List.of())
                    : new StoredVariable.Chunks(null, false, false, ChunkLocations.NONE);
            long[] shape = new long[spec.kind() == Kind.LOCAL_VALUE ? 1 : 0];
            return new StoredVariable(spec, shape, -1, BlockTable.ofValues(new int[0]), none);
        }
        return new Bp4VariableDecoder(spec, Objects.requireNonNull(entries.get(name)), origin, columnMajor, run)
                .decode();
    }

    @Override
    public long weight() {
        return weight;
    }

    @Override
    public boolean knowsWriters() {
        return false;
    }

    @Override
    public boolean checked() {
        return false;
    }
}
