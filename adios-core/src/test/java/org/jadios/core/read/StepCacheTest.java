package org.jadios.core.read;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Collection;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jadios.DataType;
import org.jadios.Kind;
import org.jadios.core.engine.BlockLayout;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.read.StepCache.Step;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The cache of steps stays within its bytes, and spends them on what saves the most reads. */
@Timeout(60)
class StepCacheTest {
    private static final long BUDGET = 2 << 20;
    private static final int STEP_BYTES = 16 * 1024;
    private static final int FITTING_STEPS = 100;

    private final AtomicLong spent = new AtomicLong();
    private int stepsRead;
    private int variablesDecoded;

    /** A step in which every name is a value of 1 KiB, and which keeps as much again of each that it decodes. */
    private final class AnyValues implements StoredStep {
        private long kept;

        @Override
        public Collection<VariableSpec<?>> variables() {
            return List.of();
        }

        @Override
        public VariableSpec<?> spec(String name) {
            return VariableSpec.of(name, DataType.STRING, Kind.GLOBAL_VALUE);
        }

        @Override
        public StoredVariable variable(String name) {
            variablesDecoded++;
            kept += 1024;
            return new StoredVariable(
                    spec(name),
                    new long[0],
                    -1,
                    BlockTable.ofValues(new int[1]),
                    new StoredVariable.Values(List.of(new byte[1024])));
        }

        @Override
        public boolean checked() {
            return true;
        }

        @Override
        public long weight() {
            return STEP_BYTES + kept;
        }

        @Override
        public void forgetDecoded() {
            kept = 0;
        }
    }

    /** Asks for one variable in each step, as the catalog does. */
    private void pass(StepCache cache, String name, int steps) {
        for (long number = 0; number < steps; number++) {
            Step step = cache.find(number);
            if (step == null) {
                stepsRead++;
                step = new Step(number, new AnyValues());
                cache.add(step);
            }
            if (!step.layouts.containsKey(name)) {
                cache.addLayout(step, name, BlockLayout.of(step.stored.variable(name)));
            }
            assertThat(spent.get()).isBetween(0L, BUDGET);
        }
    }

    @Test
    void aLoopOverVariablesReadsEachStepTwiceAlthoughTheDecodedVariablesDoNotFit() {
        StepCache cache = new StepCache(BUDGET, spent);
        for (int variable = 0; variable < 200; variable++) {
            pass(cache, "v" + variable, FITTING_STEPS);
        }
        assertThat(stepsRead).isLessThanOrEqualTo(2 * FITTING_STEPS);

        // One variable that is read again and again pushes the others out, and then stays.
        variablesDecoded = 0;
        for (int point = 0; point < 200; point++) {
            pass(cache, "series", FITTING_STEPS);
        }
        assertThat(variablesDecoded).isLessThanOrEqualTo(2 * FITTING_STEPS);
        cache.clear();
        assertThat(spent).hasValue(0);
    }

    @Test
    void aStepIsWeighedAgainAfterItsUse() {
        StepCache cache = new StepCache(BUDGET, spent);
        pass(cache, "v", FITTING_STEPS);
        pass(cache, "v", FITTING_STEPS);
        long before = spent.get();
        assertThat(cache.find(0)).isNotNull().satisfies(step -> step.stored.variable("w"));
        assertThat(cache.find(1)).isNotNull();
        assertThat(spent).hasValue(before + 1024);
    }

    @Test
    void stepsThatDoNotFitAreDropped() {
        StepCache cache = new StepCache(BUDGET, spent);
        pass(cache, "v", 1000);
        assertThat(cache.find(999)).isNotNull();
        assertThat(cache.find(990)).as("a single pass keeps little").isNull();

        pass(cache, "v", 1000);
        assertThat(cache.find(1000 - FITTING_STEPS)).isNotNull();
        assertThat(cache.find(1000 - BUDGET / STEP_BYTES)).isNull();
    }

    @Test
    void aReaderThatIsNeverClosedGivesItsShareBack() throws InterruptedException {
        loopWithoutClosing();
        while (spent.get() != 0) {
            System.gc();
            Thread.sleep(10);
        }
        stepsRead = 0;
        loopWithoutClosing();
        assertThat(stepsRead).isLessThanOrEqualTo(2 * FITTING_STEPS);
    }

    private void loopWithoutClosing() {
        StepCache cache = new StepCache(BUDGET, spent);
        for (int i = 0; i < 3; i++) {
            pass(cache, "v", FITTING_STEPS);
        }
        assertThat(spent.get()).isGreaterThan(BUDGET / 2);
        assertThat(cache.latest()).isNotNull();
    }
}
