package org.jadios.sst.read;

import java.util.Collection;
import java.util.List;
import org.jadios.bp.bp5.record.Bp5ChunkLocations;
import org.jadios.bp.bp5.record.FfsRecordFrame;
import org.jadios.bp.bp5.record.MetaArrayLayout;
import org.jadios.bp.bp5.record.MetadataBytes;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * The variables of one announced step. It checks that every block lies within its writer's data, since ADIOS2 would answer
 * a request for any range of its memory.
 *
 * @param decoded the step as BP5 sees it
 * @param records the variable record of each writing rank
 */
record SstStep(long number, StoredStep decoded, List<MetadataBytes> records) implements StoredStep {
    /** Where a variable record gives the length of its writer's data. */
    private static final int DATA_SIZE = FfsRecordFrame.BODY + 16;

    @Override
    public Collection<VariableSpec<?>> variables() {
        return decoded.variables();
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        return decoded.spec(name);
    }

    @Override
    public StoredVariable variable(String name) {
        StoredVariable variable = decoded.variable(name);
        if (!(variable.content() instanceof StoredVariable.Chunks chunks)) {
            return variable;
        }
        Bp5ChunkLocations blocks = (Bp5ChunkLocations) chunks.locations();
        for (int block = 0; block < variable.blocks().size(); block++) {
            checkRange(variable, blocks, block);
        }
        return new StoredVariable(
                variable.spec(),
                variable.shape(),
                variable.joinedDimension(),
                variable.blocks(),
                new StoredVariable.Chunks(null, chunks.compressed(), false, new SstChunkLocations(number, blocks)));
    }

    private void checkRange(StoredVariable variable, Bp5ChunkLocations blocks, int block) {
        MetadataBytes record = records.get(variable.blocks().writers()[block]);
        long available = record.unsigned(DATA_SIZE, 8);
        long offset = blocks.positions()[block];
        long size = SstData.storedSize(variable, blocks, block);
        if (size > 0
                && offset != MetaArrayLayout.NO_DATA
                && (offset < 0 || available < 0 || available > Long.MAX_VALUE / 4 || size > available - offset)) {
            throw record.damaged(
                    DATA_SIZE,
                    "a block of %s bytes at %s lies outside its writer's %s bytes".formatted(size, offset, available));
        }
    }

    @Override
    public boolean checked() {
        return false;
    }
}
