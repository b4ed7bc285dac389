package org.jadios.core.read;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.core.config.Settings;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.StoredStep;
import org.jspecify.annotations.Nullable;

/**
 * Shows a reader only the steps that {@code SelectSteps} chooses, renumbered from 0, or all steps flattened into one.
 */
final class SelectedSteps implements MetadataSource {
    private final MetadataSource stored;
    private final LongPredicate selected;
    private final boolean flatten;
    private long[] steps = {};
    private int count;
    private long examined;

    SelectedSteps(MetadataSource stored, Settings settings, boolean flatten) {
        this.stored = stored;
        selected = settings.selectedSteps().orElse(step -> true);
        this.flatten = flatten;
        select();
    }

    private void select() {
        for (; examined < stored.stepCount(); examined++) {
            if (selected.test(examined)) {
                if (count == steps.length) {
                    steps = Arrays.copyOf(steps, 2 * count + 1);
                }
                steps[count++] = examined;
            }
        }
    }

    /** Returns the stored step behind a shown one. For flattened steps, that is the last of them. */
    private long storedStep(long step) {
        return step < 0 ? step : steps[flatten ? count - 1 : (int) step];
    }

    @Override
    public boolean isWrittenElsewhere() {
        return stored.isWrittenElsewhere();
    }

    @Override
    public Summary summary() {
        return stored.summary();
    }

    @Override
    public @Nullable StepFile fileOf(long step) {
        return stored.fileOf(storedStep(step));
    }

    @Override
    public String layout() {
        return stored.layout();
    }

    @Override
    public long stepCount() {
        return flatten ? Math.min(1, count) : count;
    }

    @Override
    public StoredStep step(long step) {
        return flatten
                ? new FlattenedStep(
                        Arrays.stream(steps, 0, count).mapToObj(stored::step).toList())
                : stored.step(storedStep(step));
    }

    @Override
    public Map<String, Attribute> attributes(long step) {
        return stored.attributes(storedStep(step));
    }

    @Override
    public @Nullable Map<String, Attribute> attributesAfter(long earlier, long step) {
        return flatten ? null : stored.attributesAfter(storedStep(earlier), storedStep(step));
    }

    @Override
    public Map<String, Attribute> salvageAttributes(long step, Consumer<DamagedException> report) {
        return stored.salvageAttributes(storedStep(step), report);
    }

    @Override
    public List<String> harmlessDamage() {
        return stored.harmlessDamage();
    }

    @Override
    public boolean mayHave(String name) {
        return stored.mayHave(name);
    }

    @Override
    public Writer refresh() {
        Writer writer = stored.refresh();
        select();
        return writer;
    }

    @Override
    public long fingerprint(long step) {
        return stored.fingerprint(steps[(int) step]);
    }

    @Override
    public void close() {
        stored.close();
    }
}
