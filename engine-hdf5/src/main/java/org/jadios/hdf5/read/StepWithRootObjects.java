package org.jadios.hdf5.read;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/** A file's first step, together with the datasets that another program has put beside the step groups, such as a mesh. */
record StepWithRootObjects(StoredStep step, GroupTree beside, Hdf5VariableDecoder decoder) implements StoredStep {
    @Override
    public Collection<VariableSpec<?>> variables() {
        List<VariableSpec<?>> all = new ArrayList<>(step.variables());
        for (VariableSpec<?> spec : beside.specs.values()) {
            if (step.spec(spec.name()) == null) {
                all.add(spec);
            }
        }
        return all;
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        VariableSpec<?> spec = step.spec(name);
        return spec != null ? spec : beside.specs.get(name);
    }

    @Override
    public StoredVariable variable(String name) {
        if (step.spec(name) != null) {
            return step.variable(name);
        }
        VariableDataset member = beside.members.get(name);
        return member != null
                ? decoder.decode(member)
                : Hdf5VariableDecoder.unreadable(Objects.requireNonNull(beside.specs.get(name)));
    }

    @Override
    public boolean checked() {
        return step.checked();
    }

    @Override
    public List<String> isolatedDamage() {
        return step.isolatedDamage();
    }

    @Override
    public long weight() {
        return step.weight();
    }

    @Override
    public void forgetDecoded() {
        step.forgetDecoded();
    }
}
