package org.jadios.core.read;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.core.engine.DataSource;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StoredVariable;
import org.jadios.core.engine.VariableSpec;
import org.jspecify.annotations.Nullable;

/**
 * One step's metadata as the other ranks receive it from rank 0, so that they need not open the metadata files. It
 * includes the attributes that those ranks lack, unless rank 0 could not read them.
 */
final class BroadcastStep implements StoredStep {
    private final Map<String, VariableSpec<?>> specs = new HashMap<>();

    /** Each variable's message, decoded only when it is asked for, because a restart may need few of many. */
    private final Map<String, byte[]> variables = new HashMap<>();

    private final DataSource engine;
    private final boolean checked;
    private final @Nullable Map<String, Attribute> attributes;

    BroadcastStep(byte[] message, DataSource engine) {
        this.engine = engine;
        RankMessage.In in = new RankMessage.In(message);
        for (int left = in.getInt(); left > 0; left--) {
            VariableSpec<?> spec = in.getSpec();
            specs.put(spec.name(), spec);
            variables.put(spec.name(), in.getBytes());
        }
        checked = in.getBoolean();
        boolean known = in.getBoolean();
        Map<String, Attribute> sent = new HashMap<>();
        for (int left = in.getInt(); left > 0; left--) {
            Attribute attribute = in.getAttribute();
            sent.put(attribute.name(), attribute);
        }
        attributes = known ? sent : null;
    }

    static byte[] write(StoredStep step, @Nullable List<Attribute> attributes) {
        RankMessage.Out out = new RankMessage.Out();
        Collection<VariableSpec<?>> specs = step.variables();
        out.putInt(specs.size());
        for (VariableSpec<?> spec : specs) {
            out.putSpec(spec).putBytes(write(step, spec.name()));
        }
        List<Attribute> sent = Objects.requireNonNullElse(attributes, List.of());
        out.putBoolean(step.checked()).putBoolean(attributes != null).putInt(sent.size());
        for (Attribute attribute : sent) {
            out.putAttribute(attribute);
        }
        return out.toArray();
    }

    /** Encodes one variable, or its failure, which the receiver then throws only if it asks for that variable. */
    private static byte[] write(StoredStep step, String name) {
        try {
            return new RankMessage.Out()
                    .putBoolean(true)
                    .putVariable(step.variable(name))
                    .toArray();
        } catch (AdiosException e) {
            return new RankMessage.Out()
                    .putBoolean(false)
                    .putBytes(Failures.encode(e))
                    .toArray();
        }
    }

    @Nullable
    Map<String, Attribute> attributes() {
        return attributes;
    }

    @Override
    public Collection<VariableSpec<?>> variables() {
        return specs.values();
    }

    @Override
    public @Nullable VariableSpec<?> spec(String name) {
        return specs.get(name);
    }

    @Override
    public StoredVariable variable(String name) {
        RankMessage.In in = new RankMessage.In(Objects.requireNonNull(variables.get(name)));
        if (!in.getBoolean()) {
            throw Failures.decode(in.getBytes());
        }
        return in.getVariable(engine);
    }

    @Override
    public boolean checked() {
        return checked;
    }
}
