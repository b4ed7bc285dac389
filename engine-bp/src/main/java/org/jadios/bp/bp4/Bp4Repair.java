package org.jadios.bp.bp4;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jadios.DamagedException;
import org.jadios.bp.bp4.Bp4StepIndex.StepPositions;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.RepairPlan;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.FilePool;
import org.jadios.storage.OutputFile;
import org.jadios.storage.StoragePath;

/**
 * Repairs a BP4 dataset: truncates its metadata after the last step whose metadata and data are complete, and marks it
 * as closed. ADIOS2 takes no lock, so only the user can tell that the writer is dead; a dataset that has grown since
 * the plan is refused. The data files are not truncated, since an append goes on from their ends.
 *
 * @param active whether the dataset is marked as open
 * @param indexSize the present size of {@code md.idx}, and {@code indexEnd} the size to keep; likewise for {@code md.0}
 */
public record Bp4Repair(
        StoragePath dataset,
        boolean active,
        long indexSize,
        long indexEnd,
        long metadataSize,
        long metadataEnd,
        long keptSteps,
        long droppedSteps)
        implements RepairPlan {
    /** Works out the repair, and changes nothing. */
    public static Bp4Repair plan(StoragePath dataset) {
        try (Bp4Metadata metadata = Bp4Metadata.open(dataset);
                Bp4Data data = Bp4Data.ofBp4(dataset, 0);
                FilePool files = new FilePool(2)) {
            Bp4StepIndex index = metadata.index();
            List<StepPositions> records = index.records();
            int kept = records.size();
            while (kept > 0 && !isWhole(metadata, records.get(kept - 1).step(), data)) {
                kept = index.firstFrom(records.get(kept - 1).step());
            }
            long steps = kept == 0 ? 0 : records.get(kept - 1).step() + 1;
            long indexSize = files.size(index.file());
            // Complete records that the index could not use were finished steps too, and count as dropped.
            long unlisted = indexSize / Bp4StepIndex.SIZE - 1 - records.size();
            long metadataSize = files.size(index.metadata());
            if (unlisted == 0 && index.fault() != null) {
                // The index was truncated, and lost at least one.
                unlisted = 1;
            }
            return new Bp4Repair(
                    dataset,
                    index.active(),
                    indexSize,
                    Bp4StepIndex.SIZE * (kept + 1L),
                    metadataSize,
                    kept == 0
                            ? Math.min(metadataSize, Bp4StepIndex.SIZE)
                            : records.get(kept - 1).end(),
                    steps,
                    metadata.stepCount() - steps + unlisted);
        }
    }

    private static boolean isWhole(Bp4Metadata metadata, long number, Bp4Data data) {
        try {
            StoredStep step = metadata.step(number);
            for (VariableSpec<?> spec : step.variables()) {
                if (!spec.kind().isValue() && spec.unreadable() == null) {
                    StoredVariable variable = step.variable(spec.name());
                    BlockLayout layout = BlockLayout.of(variable);
                    IntStream.range(0, layout.size())
                            .filter(block -> layout.box(block).elementCount() > 0)
                            .forEach(block -> data.checkStored(variable, block));
                }
            }
            return true;
        } catch (DamagedException e) {
            return false;
        }
    }

    @Override
    public List<String> actions() {
        List<String> actions = new ArrayList<>();
        if (indexEnd < indexSize) {
            actions.add("truncate md.idx from " + indexSize + " to " + indexEnd + " bytes");
        }
        if (metadataEnd < metadataSize) {
            actions.add("truncate md.0 from " + metadataSize + " to " + metadataEnd + " bytes");
        }
        if (active) {
            actions.add("mark the dataset as closed");
        }
        return actions;
    }

    @Override
    public boolean carryOut() {
        if (!equals(plan(dataset))) {
            return false;
        }
        try (OutputFile index = dataset.resolve("md.idx").openOutput();
                OutputFile metadata = dataset.resolve("md.0").openOutput()) {
            index.truncate(indexEnd);
            index.sync();
            metadata.truncate(metadataEnd);
            metadata.sync();
            index.write(Bp4StepIndex.ACTIVE_AT, ByteBuffer.allocate(1));
            index.sync();
        }
        return true;
    }
}
