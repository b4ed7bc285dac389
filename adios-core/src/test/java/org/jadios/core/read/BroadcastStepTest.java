package org.jadios.core.read;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Collection;
import java.util.List;
import org.jadios.DamagedException;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.ChunkLocations;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.StoredBytes;
import org.junit.jupiter.api.Test;

class BroadcastStepTest {
    private static final class HalfDamaged implements StoredStep {
        @Override
        public Collection<VariableSpec<?>> variables() {
            return List.of(spec("bad"), spec("good"));
        }

        @Override
        public VariableSpec<?> spec(String name) {
            return VariableSpec.of(name, DataType.INT8, Kind.LOCAL_VALUE);
        }

        @Override
        public StoredVariable variable(String name) {
            if (name.equals("bad")) {
                throw new DamagedException("a pointer leaves its record");
            }
            StoredVariable.Values values = new StoredVariable.Values(List.of(new byte[] {7}));
            return new StoredVariable(spec(name), new long[] {3}, -1, BlockTable.ofValues(new int[] {2}), values);
        }

        @Override
        public boolean checked() {
            return false;
        }
    }

    private static final class NoData implements DataSource {
        @Override
        public StoredBytes open(StoredVariable variable, long chunk) {
            throw new AssertionError("a value has no chunks");
        }

        @Override
        public ChunkLocations readLocations(RankMessage.In message) {
            throw new AssertionError("a value has no locations");
        }

        @Override
        public void close() {}
    }

    @Test
    void aDamagedVariableFailsAsOnRankZeroAndSparesTheOthers() {
        StoredStep original = new HalfDamaged();
        BroadcastStep sent = new BroadcastStep(BroadcastStep.write(original, List.of()), new NoData());
        assertThat(sent.variables()).containsExactlyInAnyOrderElementsOf(original.variables());
        assertThatThrownBy(() -> sent.variable("bad"))
                .isInstanceOf(DamagedException.class)
                .hasMessageContaining("a pointer leaves its record");
        assertThat(sent.variable("good")).usingRecursiveComparison().isEqualTo(original.variable("good"));
    }
}
