package org.jadios.bp.bp5.write;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jadios.DamagedException;
import org.jadios.UnsupportedException;
import org.jadios.bp.bp5.layout.Bp5Folder;
import org.jadios.bp.bp5.read.Bp5Data;
import org.jadios.bp.bp5.read.Bp5Metadata;
import org.jadios.bp.bp5.read.Bp5StepIndex;
import org.jadios.bp.bp5.read.FormatTable;
import org.jadios.bp.bp5.record.CommittedStep;
import org.jadios.bp.bp5.record.IndexHeader;
import org.jadios.bp.bp5.record.StepMetadata;
import org.jadios.bp.bp5.record.StepRecord;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * Examines a BP5 dataset before an append or a repair: which steps are whole, and where they end. It changes nothing.
 */
final class ExistingDataset implements AutoCloseable {
    final Bp5Metadata metadata;
    final Bp5StepIndex index;
    private final Bp5Folder folder;

    ExistingDataset(Bp5Folder folder) {
        folder.checkHoldsItsData();
        this.folder = folder;
        metadata = Bp5Metadata.forWriter(folder);
        index = metadata.index();
    }

    /** Returns why a step's metadata is damaged or its data is not all there, or null. Reads no data. */
    @Nullable
    DamagedException faultOf(long number) {
        try (Bp5Data data = new Bp5Data(folder, null)) {
            StoredStep step = metadata.step(number);
            for (VariableSpec<?> spec : step.variables()) {
                if (!spec.kind().isValue() && spec.unreadable() == null) {
                    checkStored(BlockLayout.of(step.variable(spec.name())), data);
                }
            }
            return null;
        } catch (DamagedException e) {
            return e;
        }
    }

    private static void checkStored(BlockLayout layout, Bp5Data data) {
        try {
            for (int block = 0; block < layout.size(); block++) {
                if (layout.box(block).elementCount() > 0) {
                    data.checkStored(layout.stored(), block);
                }
            }
        } catch (UnsupportedException statisticsOnly) {
            // No data was ever stored, so none is missing.
        }
    }

    /** Returns how many of the first steps need no format that may lie in the unreadable tail of {@code mmd.0}. */
    long stepsBeforeLostFormat(long steps) {
        for (long step = 0; step < steps && metadata.formats().tail() > 0; step++) {
            StepMetadata block = commit(step).map(CommittedStep::block).orElse(null);
            FormatTable formats = metadata.formats();
            if (block != null
                    && !Stream.concat(block.variables().stream(), block.attributes().stream())
                            .allMatch(formats::has)) {
                return step;
            }
        }
        return steps;
    }

    /** Returns a step unless it is damaged. */
    Optional<CommittedStep> commit(long step) {
        try {
            return Optional.of(metadata.commit(step));
        } catch (DamagedException e) {
            return Optional.empty();
        }
    }

    /** Returns where the files end after some steps, the last of which has no fault. */
    MetadataFileLengths endsAfter(long steps) {
        if (steps == 0) {
            return index.header() == null
                    ? MetadataFileLengths.NOTHING
                    : new MetadataFileLengths(0, IndexHeader.SIZE, 0, 0);
        }
        StepRecord last = index.record(steps - 1);
        return new MetadataFileLengths(
                steps,
                index.endOf(steps),
                last.metadataPosition() + last.metadataSize(),
                metadata.formats().end());
    }

    /**
     * Returns for each subfile where the data of the steps from the given one on begins. Only positions that a checksum
     * vouches for count, since a damaged one would truncate the steps that stay.
     */
    Map<Long, Long> dataFrom(long firstStep) {
        Map<Long, Long> starts = new HashMap<>();
        for (long step = firstStep; step < index.count(); step++) {
            if (step == firstStep || !index.shareMap(step - 1, step)) {
                commit(step).filter(CommittedStep::checked).ifPresent(commit -> {
                    for (int writer = 0; writer < commit.map().writers(); writer++) {
                        starts.merge(
                                commit.map().subfile(writer), commit.record().position(writer, 0), Math::min);
                    }
                });
            }
        }
        return starts;
    }

    @Override
    public void close() {
        metadata.close();
    }
}
