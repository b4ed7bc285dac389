package org.jadios.bp.bp5.record;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one BP5 step. At first it decodes only which variables each writer put, and a variable's blocks when
 * they are asked for.
 */
public final class Bp5Step implements StoredStep {
    private final CommittedStep commit;

    /** The records grouped by format, since a job has many writers and few formats. */
    private final Map<RecordSchema, SameFormat> byFormat = new LinkedHashMap<>();

    /**
     * The records of one format.
     *
     * @param written the bits that any of them has set
     */
    private record SameFormat(List<VariableRecord> records, BitSet written) {}

    /** A variable in the record of a writer that put it. */
    record Put(VariableRecord record, RecordSchema.Member member) implements Comparable<Put> {
        @Override
        public int compareTo(Put other) {
            return Integer.compare(record.writer, other.record.writer);
        }
    }

    /** Finds the format of each writer's record, and which variables the record has. */
    public Bp5Step(CommittedStep commit, FormatLookup formats) {
        this.commit = commit;
        List<MetadataBytes> records = commit.block().variables();
        for (int writer = 0; writer < records.size(); writer++) {
            RecordSchema schema = formats.of(records.get(writer), commit.checked());
            VariableRecord record = new VariableRecord(writer, schema, records.get(writer));
            SameFormat same = byFormat.get(schema);
            if (same == null) {
                same = new SameFormat(new ArrayList<>(), new BitSet());
                byFormat.put(schema, same);
            }
            same.records.add(record);
            same.written.or(record.written);
        }
    }

    /** Returns the classes that decoding a step and an array takes, in the order of their use. */
    public static List<Class<?>> decoderClasses() {
        return List.of(
                StepMetadata.class,
                CommittedStep.class,
                RecordSchema.class,
                FfsStruct.class,
                MetaArrayLayout.class,
                FieldNames.class,
                Bp5Types.class,
                RecordSchema.Member.class,
                VariableRecord.class,
                SameFormat.class,
                Put.class,
                Bp5ArrayDecoder.class,
                Bp5ChunkLocations.class,
                PageChecksums.class);
    }

    @Override
    public Collection<VariableSpec<?>> variables() {
        Map<String, VariableSpec<?>> specs = new LinkedHashMap<>();
        for (Map.Entry<RecordSchema, SameFormat> entry : byFormat.entrySet()) {
            Collection<VariableSpec<?>> written = entry.getKey().variables(entry.getValue().written);
            if (byFormat.size() == 1) {
                return written;
            }
            for (VariableSpec<?> spec : written) {
                specs.putIfAbsent(spec.name(), spec);
            }
        }
        return specs.values();
    }

    @Override
    public long weight() {
        return 1024
                + commit.record().metadataSize()
                + 320L * commit.block().variables().size();
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        for (Map.Entry<RecordSchema, SameFormat> entry : byFormat.entrySet()) {
            RecordSchema.Member member = entry.getKey().variable(name);
            if (member != null && entry.getValue().written.get(member.bit())) {
                return member.spec();
            }
        }
        return null;
    }

    @Override
    public StoredVariable variable(String name) {
        VariableSpec<?> spec = Objects.requireNonNull(spec(name));
        List<Put> puts = new ArrayList<>();
        for (Map.Entry<RecordSchema, SameFormat> entry : byFormat.entrySet()) {
            RecordSchema.Member member = entry.getKey().variable(name);
            List<VariableRecord> records = entry.getValue().records;
            for (int i = 0; member != null && i < records.size(); i++) {
                if (records.get(i).written.get(member.bit())) {
                    puts.add(checked(new Put(records.get(i), member), spec));
                }
            }
        }
        if (byFormat.size() > 1) {
            Collections.sort(puts);
        }
        return spec.kind().isValue() ? values(spec, puts) : new Bp5ArrayDecoder(commit, spec, puts).decode();
    }

    private static Put checked(Put put, VariableSpec<?> expected) {
        VariableSpec<?> found = put.member.spec();
        if (found.type() != expected.type()
                || found.kind() != expected.kind()
                || found.elementSize() != expected.elementSize()) {
            throw put.record.damaged(put.member.field(), "the " + expected + " is a " + found);
        }
        return put;
    }

    private StoredVariable values(VariableSpec<?> spec, List<Put> puts) {
        int[] writers = new int[puts.size()];
        List<byte[]> elements = new ArrayList<>();
        for (Put put : puts) {
            writers[elements.size()] = put.record.writer;
            elements.add(put.record.value(put.member));
        }
        long[] shape =
                spec.kind() == Kind.LOCAL_VALUE ? new long[] {commit.map().writers()} : new long[0];
        return new StoredVariable(spec, shape, -1, BlockTable.ofValues(writers), new StoredVariable.Values(elements));
    }

    @Override
    public boolean checked() {
        return commit.checked();
    }
}
