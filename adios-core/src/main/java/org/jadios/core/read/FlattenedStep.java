package org.jadios.core.read;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jadios.DamagedException;
import org.jadios.Kind;
import org.jadios.core.engine.BlockTable;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jadios.storage.ByteBuilder;
import org.jspecify.annotations.Nullable;

/** Several stored steps as one, which has all their blocks in step order. */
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
        List<StoredVariable> parts = steps.stream()
                .filter(step -> step.spec(name) != null)
                .map(step -> step.variable(name))
                .toList();
        StoredVariable first = parts.get(0);
        boolean localValue = first.spec().kind() == Kind.LOCAL_VALUE;
        long[] shape = new long[first.shape().length];
        IntStream.Builder writers = IntStream.builder();
        ByteBuilder minMax = new ByteBuilder();
        boolean allMinMax = true;
        for (StoredVariable part : parts) {
            if (!Declaration.of(part).equals(Declaration.of(first))
                    || !part.spec().equals(first.spec())) {
                throw new DamagedException("its steps cannot be flattened, because it changes its type or kind");
            }
            int before = localValue ? (int) shape[0] : 0;
            Arrays.stream(part.blocks().writers()).forEach(writer -> writers.add(before + writer));
            Arrays.setAll(shape, d -> Math.max(shape[d], before + part.shape()[d]));
            byte[] pairs = part.blocks().minMax();
            allMinMax &= pairs != null;
            minMax.put(Objects.requireNonNullElse(pairs, new byte[0]));
        }
        BlockTable blocks = new BlockTable(
                first.blocks().ndim(),
                writers.build().toArray(),
                join(parts, part -> part.blocks().starts()),
                join(parts, part -> part.blocks().counts()),
                allMinMax ? minMax.toArray() : null);
        return new StoredVariable(first.spec(), shape, first.joinedDimension(), blocks, content(parts));
    }

    private static StoredVariable.Content content(List<StoredVariable> parts) {
        if (parts.get(0).content() instanceof StoredVariable.Units first) {
            long[] addresses = join(parts, part -> ((StoredVariable.Units) part.content()).addresses());
            return new StoredVariable.Units(null, first.compressed(), first.checked(), addresses, first.detail());
        }
        return new StoredVariable.Values(parts.stream()
                .flatMap(part -> ((StoredVariable.Values) part.content()).elements().stream())
                .toList());
    }

    private static long[] join(List<StoredVariable> parts, Function<StoredVariable, long[]> numbers) {
        return parts.stream().map(numbers).flatMapToLong(Arrays::stream).toArray();
    }

    @Override
    public boolean checked() {
        return steps.stream().allMatch(StoredStep::checked);
    }
}
