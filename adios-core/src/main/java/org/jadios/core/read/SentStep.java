package org.jadios.core.read;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.core.engine.Wire;
import org.jspecify.annotations.Nullable;

/** A step's metadata as rank 0 sent it, with the attributes in force unless rank 0 could not read them. */
record SentStep(
        Map<String, StoredVariable> byName,
        boolean checked,
        @Nullable Map<String, Attribute> attributes) implements StoredStep {
    static byte[] write(StoredStep step, @Nullable List<Attribute> attributes) {
        Wire.Out out = new Wire.Out();
        out.putList(step.variables(), spec -> out.putVariable(decode(step, spec)));
        out.putBoolean(step.checked()).putBoolean(attributes != null);
        return out.putList(Objects.requireNonNullElse(attributes, List.of()), out::putAttribute)
                .toArray();
    }

    /** A variable that cannot be decoded must not keep the ranks from the others. */
    private static StoredVariable decode(StoredStep step, VariableSpec<?> spec) {
        try {
            return step.variable(spec.name());
        } catch (AdiosException e) {
            return new StoredVariable(
                    new VariableSpec<>(spec.name(), spec.type(), spec.kind(), spec.elementSize(), Failures.describe(e)),
                    new long[0],
                    -1,
                    BlockTable.ofValues(new int[0]),
                    new StoredVariable.Values(List.of()));
        }
    }

    static SentStep read(Wire.In in) {
        Map<String, StoredVariable> variables = new HashMap<>();
        in.getList(in::getVariable)
                .forEach(variable -> variables.put(variable.spec().name(), variable));
        boolean checked = in.getBoolean();
        boolean known = in.getBoolean();
        Map<String, Attribute> attributes = new HashMap<>();
        in.getList(in::getAttribute).forEach(attribute -> attributes.put(attribute.name(), attribute));
        return new SentStep(variables, checked, known ? attributes : null);
    }

    @Override
    public Collection<VariableSpec<?>> variables() {
        List<VariableSpec<?>> specs = new ArrayList<>();
        byName.values().forEach(variable -> specs.add(variable.spec()));
        return specs;
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        StoredVariable variable = byName.get(name);
        return variable == null ? null : variable.spec();
    }

    @Override
    public StoredVariable variable(String name) {
        return Objects.requireNonNull(byName.get(name));
    }
}
