package org.jadios.bp.bp5.write;

import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.record.AttributeRecord;
import org.jadios.bp.bp5.record.CommittedStep;
import org.jadios.bp.bp5.record.FormatId;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.MetaArrayLayout;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.bp.bp5.record.RecordSchema;
import org.jadios.bp.bp5.record.WriterMap;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/**
 * The existing steps of a BP5 dataset that an append continues from: all of them, unless it was asked to go back to an
 * earlier one. It tells rank 0 which variables and attributes they have, and how their metadata is laid out, since the new
 * steps must match.
 */
public final class KeptSteps implements AutoCloseable {
    private final ExistingDataset survey;
    private final long count;
    private final Map<String, Declaration> declarations = new HashMap<>();
    private long unsearched;

    private KeptSteps(ExistingDataset survey, long count) {
        this.survey = survey;
        this.count = count;
        unsearched = count;
    }

    /** Returns the steps to keep, or null if there are none. Fails if going on would lose or spoil a finished step. */
    static @Nullable KeptSteps find(Bp5Folder folder, Settings settings) {
        if (!folder.hasBp5Index()) {
            return null;
        }
        ExistingDataset survey = new ExistingDataset(folder);
        try {
            long count = settings.keptSteps(survey.index.count());
            String damage = survey.index.damage();
            if (damage != null && settings.keptSteps(Integer.MAX_VALUE) != count) {
                throw refusal(damage);
            }
            if (survey.metadata.incompleteSteps() > 0) {
                Failures.warn(
                        "%s: dropping the last %s step(s), which had not all reached the disk when their writer crashed"
                                .formatted(folder.path(), survey.metadata.incompleteSteps()));
            }
            if (count > 0) {
                check(survey, count);
                return new KeptSteps(survey, count);
            }
        } catch (RuntimeException | Error e) {
            survey.close();
            throw e;
        }
        survey.close();
        return null;
    }

    private static void check(ExistingDataset survey, long count) {
        DamagedException fault = survey.faultOf(count - 1);
        if (fault != null) {
            throw refusal("step " + (count - 1) + " is damaged: " + fault.getMessage());
        }
        long complete = survey.stepsBeforeLostFormat(count);
        if (complete < count) {
            throw refusal("step " + complete + " needs a format from the damaged end of mmd.0");
        }
        CommittedStep last = survey.metadata.commit(count - 1);
        IndexHeader header = last.header();
        int pointerSize = survey.metadata
                .formats()
                .of(last.block().variables().get(0), false)
                .description()
                .pointerSize();
        if (header.columnMajor()
                || header.flattened()
                || header.order().equals(ByteOrder.BIG_ENDIAN)
                || pointerSize != 8) {
            throw new UnsupportedException(
                    "jadios does not continue a dataset that is column-major, flattened, big-endian or"
                            + " from a 32-bit program. `jadios convert` makes a copy that it continues");
        }
        try {
            // The new steps take over these formats. ADIOS2 never checks their hash, but it does store it.
            for (MetadataBytes record : last.block().variables()) {
                survey.metadata.formats().of(record, true);
            }
        } catch (DamagedException e) {
            throw new DamagedException(
                    e.getMessage() + ". Nothing was changed: `jadios convert` copies what can be read", e);
        }
    }

    private static DamagedException refusal(String reason) {
        return new DamagedException(
                reason + ". Nothing was changed: use `jadios repair`, or AppendAfterSteps, to drop steps");
    }

    MetadataFileLengths ends() {
        return survey.endsAfter(count);
    }

    IndexHeader header() {
        return Objects.requireNonNull(survey.index.header());
    }

    public WriterMap lastMap() {
        return survey.index.map(count - 1);
    }

    /** Returns the length to which each subfile is truncated, because what follows belongs to dropped steps. */
    Map<Long, Long> subfileLengths() {
        return survey.dataFrom(count);
    }

    /** Returns those of the subfiles that only dropped or unfinished steps use. */
    List<StoragePath> unusedOf(SubfileSet subfiles) {
        return subfiles.unusedBy(survey, count);
    }

    /** Returns the attributes in force. If damage hides them, the new run stores all of its own again. */
    public Map<String, Attribute> attributes() {
        try {
            return survey.metadata.attributes(count - 1);
        } catch (DamagedException e) {
            Failures.warn("damage hides the attributes, which the new steps show only with VerifyChecksums=Off: "
                    + e.getMessage());
            return Map.of();
        }
    }

    /** Returns the latest step that may hold attributes. A damaged one may. */
    AttributeChain attributeChain() {
        long step = count - 1;
        try {
            while (step >= 0) {
                CommittedStep commit = survey.metadata.commit(step);
                if (!commit.block().attributes().isEmpty()) {
                    return new AttributeChain(step, namesOfAttributes(commit), commit.earlierAttributes());
                }
                step = commit.earlierAttributes();
            }
            return AttributeChain.EMPTY;
        } catch (DamagedException e) {
            return new AttributeChain(step, Set.of(), step);
        }
    }

    private Set<String> namesOfAttributes(CommittedStep commit) {
        Set<String> names = new HashSet<>();
        for (MetadataBytes record : commit.block().attributes()) {
            RecordSchema schema = survey.metadata.formats().of(record, commit.checked());
            for (Attribute attribute : AttributeRecord.decode(schema.description(), record)) {
                names.add(attribute.name());
            }
        }
        return names;
    }

    /** Returns whether {@code mmd.0} has an undamaged copy of a format, so that it need not be stored again. */
    boolean hasFormat(FormatId id) {
        return survey.metadata.formats().hasIntact(id);
    }

    /** Returns how the steps declare a variable. Goes back only as far as it must, and skips damaged steps. */
    public @Nullable Declaration declaration(String name) {
        if (!declarations.containsKey(name) && unsearched > 0 && survey.metadata.mayHave(name)) {
            while (!declarations.containsKey(name) && unsearched > 0) {
                learn(--unsearched);
            }
        }
        return declarations.get(name);
    }

    private void learn(long number) {
        try {
            StoredStep step = survey.metadata.step(number);
            for (VariableSpec<?> spec : step.variables()) {
                if (!declarations.containsKey(spec.name())) {
                    declarations.put(spec.name(), Declaration.of(step.variable(spec.name())));
                }
            }
        } catch (DamagedException e) {
            // What the step declares is lost to readers too.
        }
    }

    /** Returns what the field lists of that many ranks start from. */
    public InheritedFields inheritance(int ranks) {
        Map<RecordSchema, Integer> distinct = new LinkedHashMap<>();
        Set<String> withoutMinMax = new HashSet<>();
        long[] formatOfRank = new long[ranks];
        Arrays.fill(formatOfRank, -1);
        int found = 0;
        for (long step = count - 1; step >= 0 && found < ranks; step--) {
            // Field lists only grow, so read the last step of each writer map.
            if (step < count - 1 && survey.index.shareMap(step, step + 1)) {
                continue;
            }
            try {
                CommittedStep commit = survey.metadata.commit(step);
                for (int writer = found; writer < commit.map().writers(); writer++) {
                    RecordSchema schema = survey.metadata
                            .formats()
                            .of(commit.block().variables().get(writer), true);
                    if (distinct.putIfAbsent(schema, distinct.size()) == null) {
                        addWithoutMinMax(schema, withoutMinMax);
                    }
                    if (writer < ranks) {
                        formatOfRank[found++] = Objects.requireNonNull(distinct.get(schema));
                    }
                }
            } catch (DamagedException e) {
                // No reader gets a position from that step either.
            }
        }
        List<byte[]> formats = new ArrayList<>();
        for (RecordSchema schema : distinct.keySet()) {
            formats.add(schema.description().encode());
        }
        return new InheritedFields(formats, formatOfRank, withoutMinMax);
    }

    private static void addWithoutMinMax(RecordSchema schema, Set<String> names) {
        for (RecordSchema.Member member : schema.members()) {
            MetaArrayLayout descriptor = member.arrayLayout();
            if (descriptor != null && descriptor.minMax() == null) {
                names.add(member.spec().name());
            }
        }
    }

    @Override
    public void close() {
        survey.close();
    }
}
