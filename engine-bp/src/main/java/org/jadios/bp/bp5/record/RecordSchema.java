package org.jadios.bp.bp5.record;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * An {@link FfsFormat} as a reader uses it: for a variable record, which variable each field stands for.
 *
 * <p>A variable record's structure is {@code MetaData}: the count and pointer of a bit field, the length of the writer's
 * data, and then a field for each variable. Bit i says whether the writer put variable i in this step.
 */
public final class RecordSchema {
    /** The number of fields before those of the variables. */
    public static final int FIXED_FIELDS = 3;

    /** The name of a variable record's structure. */
    public static final String NAME = "MetaData";

    private final FfsFormat description;
    private final boolean intact;
    private final Map<String, Member> byName = new HashMap<>();
    private final List<Member> members = new ArrayList<>();
    private final BitSet unknown = new BitSet();
    private final String source;
    private final long origin;

    /** The last answer of {@link #variables}. Most steps have the variables of the one before. */
    private BitSet lastWritten = new BitSet();

    private List<VariableSpec<?>> lastVariables = List.of();

    /**
     * A variable's field.
     *
     * @param arrayLayout null for a value
     */
    public record Member(
            VariableSpec<?> spec,
            int bit,
            FfsStruct.Field field,
            @Nullable MetaArrayLayout arrayLayout) {}

    /** Finds the variables of a format that was decoded from the given bytes. Those of struct arrays name other formats. */
    public RecordSchema(FfsFormat description, MetadataBytes stored, boolean intact, FormatLookup formats) {
        this.description = description;
        this.intact = intact;
        source = stored.source();
        origin = stored.origin();
        Map<String, MetaArrayLayout> arrayLayouts = new HashMap<>();
        for (FfsStruct part : description.parts()) {
            if (MetaArrayLayout.fits(part)) {
                arrayLayouts.put(part.name(), MetaArrayLayout.of(part));
            }
        }
        List<FfsStruct.Field> fields = description.top().fields();
        for (int bit = 0; listsVariables() && bit < fields.size() - FIXED_FIELDS; bit++) {
            FfsStruct.Field field = fields.get(FIXED_FIELDS + bit);
            VariableSpec<?> spec = FieldNames.parse(field, description.order());
            if (spec != null && spec.type() == DataType.STRUCT && !spec.kind().isValue()) {
                spec = StructDefinitions.withFields(spec, field.name(), formats);
            }
            MetaArrayLayout arrayLayout = arrayLayouts.get(field.type());
            if (spec == null || spec.kind().isValue() != (arrayLayout == null)) {
                unknown.set(bit);
            } else {
                Member member = new Member(spec, bit, field, arrayLayout);
                members.add(member);
                byName.put(spec.name(), member);
            }
        }
    }

    /** Returns the structures. */
    public FfsFormat description() {
        return description;
    }

    /** Returns whether the description has the hash that its ID gives. */
    public boolean intact() {
        return intact;
    }

    /** Returns whether this is the format of a variable record. */
    boolean listsVariables() {
        return description.top().name().equals(NAME)
                && description.top().fields().size() >= FIXED_FIELDS;
    }

    /** Returns the variables, in the order of their fields. */
    public List<Member> members() {
        return members;
    }

    /** Returns the variables whose bits are set, each name once. The bits must not change afterwards. */
    synchronized List<VariableSpec<?>> variables(BitSet written) {
        if (!written.equals(lastWritten)) {
            Map<String, VariableSpec<?>> specs = new LinkedHashMap<>();
            for (Member member : members) {
                if (written.get(member.bit)) {
                    specs.putIfAbsent(member.spec.name(), member.spec);
                }
            }
            lastWritten = written;
            lastVariables = List.copyOf(specs.values());
        }
        return lastVariables;
    }

    /** Returns the variable of a name, or null. */
    public @Nullable Member variable(String name) {
        return byName.get(name);
    }

    /**
     * Fails if a record uses a field whose name or type could not be decoded, so that no variable goes missing
     * unnoticed.
     */
    void checkKnown(BitSet written) {
        if (unknown.intersects(written)) {
            throw new DamagedException(
                    "%s, offset %s: the format has a variable whose name or type is damaged".formatted(source, origin));
        }
    }
}
