package org.jadios.core.read;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.DamagedException;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/** Shows several stored steps as one step that has all their blocks, for datasets written with {@code FlattenSteps}. */
record FlattenedStep(List<StoredStep> steps) implements StoredStep {
    @Override
    public Collection<VariableSpec<?>> variables() {
        Map<String, VariableSpec<?>> specs = new HashMap<>();
        steps.forEach(step -> step.variables().forEach(spec -> specs.putIfAbsent(spec.name(), spec)));
        return specs.values();
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        return steps.stream()
                .map(step -> step.spec(name))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    @Override
    public StoredVariable variable(String name) {
        List<StoredVariable> parts = new ArrayList<>();
        for (StoredStep step : steps) {
            if (step.spec(name) != null) {
                StoredVariable part = step.variable(name);
                parts.add(parts.isEmpty() ? part : following(parts.get(parts.size() - 1), part));
            }
        }
        return StoredVariable.join(parts);
    }

    /** Checks that a part fits the one before it. The elements of a local value are moved behind those of that one. */
    private static StoredVariable following(StoredVariable before, StoredVariable part) {
        if (!Declaration.of(part).equals(Declaration.of(before)) || !part.spec().equals(before.spec())) {
            throw new DamagedException("its steps cannot be flattened, because it changes its type or kind");
        }
        if (part.spec().kind() != Kind.LOCAL_VALUE) {
            return part;
        }
        int offset = (int) before.shape()[0];
        int[] indices = Arrays.stream(part.blocks().writers())
                .map(writer -> offset + writer)
                .toArray();
        return new StoredVariable(
                part.spec(), new long[] {offset + part.shape()[0]}, -1, BlockTable.ofValues(indices), part.content());
    }

    @Override
    public long weight() {
        return steps.stream().mapToLong(StoredStep::weight).sum();
    }

    @Override
    public boolean checked() {
        return steps.stream().allMatch(StoredStep::checked);
    }
}
