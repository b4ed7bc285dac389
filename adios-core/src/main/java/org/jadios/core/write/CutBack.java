package org.jadios.core.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jadios.Attribute;
import org.jadios.DamagedException;
import org.jadios.UsageException;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.MetadataSource;
import org.jadios.core.engine.RankMessage;
import org.jadios.core.engine.StoredStep;
import org.jadios.core.engine.StringsAsChars;
import org.jadios.core.engine.VariableSpec;

/**
 * The plan of an append that goes back to an earlier step and so deletes the later ones. It lists the variables and
 * attributes of the steps that stay. Each rank compares its definitions with those before anything is deleted, so that a
 * restart whose first step would be refused costs no steps.
 *
 * @param keepsNothing whether all steps go, which makes the append an overwrite
 * @param variables those of the steps that stay; empty if no step is dropped
 * @param attributes likewise
 */
record CutBack(boolean keepsNothing, List<Declaration> variables, List<Attribute> attributes) {
    static final CutBack NONE = new CutBack(false, List.of(), List.of());

    private static final CutBack ALL = new CutBack(true, List.of(), List.of());

    /** Examines the dataset, and fails if it has fewer steps than the append needs. On rank 0, under the lock. */
    static CutBack plan(WriterOpening opening) {
        if (!opening.settings().dropsSteps()) {
            return NONE;
        }
        if (opening.settings().keptSteps(Integer.MAX_VALUE) == 0) {
            return ALL;
        }
        try (MetadataSource stored = opening.format().openMetadata(opening.dataset(), opening.settings())) {
            List<String> damage = stored.summary().damage();
            if (stored.stepCount() < opening.neededSteps()) {
                String lack = "it has %s finished step(s), so it cannot keep %s"
                        .formatted(stored.stepCount(), opening.neededSteps());
                throw damage.isEmpty() ? new UsageException(lack) : new DamagedException(lack + ": " + damage.get(0));
            }
            long kept = opening.settings().keptSteps(stored.stepCount());
            if (kept == 0) {
                // If damage hides steps, the engine refuses.
                return damage.isEmpty() && stored.stepCount() > 0 ? ALL : NONE;
            }
            return kept == stored.stepCount() && damage.isEmpty() ? NONE : keeping(stored, kept);
        }
    }

    private static CutBack keeping(MetadataSource stored, long kept) {
        Map<String, Declaration> variables = new HashMap<>();
        List<Attribute> attributes = new ArrayList<>();
        for (long number = 0; number < kept; number++) {
            try {
                StoredStep step = stored.step(number);
                for (VariableSpec<?> spec : step.variables()) {
                    variables.computeIfAbsent(
                            spec.name(), name -> StringsAsChars.declared(Declaration.of(step.variable(name))));
                }
                if (number == kept - 1) {
                    attributes.addAll(stored.attributes(number).values());
                }
            } catch (DamagedException e) {
                // No reader learns these types either, and the engine decides whether it can continue.
            }
        }
        return new CutBack(false, List.copyOf(variables.values()), attributes);
    }

    /** Fails if this rank's variables, operations or attributes contradict the steps that stay. */
    void check(WriterOpening opening) {
        if (variables.isEmpty() && attributes.isEmpty()) {
            return;
        }
        Definitions definitions = opening.definitions();
        for (Declaration stored : variables) {
            boolean compressed = opening.operations().containsKey(stored.name());
            Declaration now = definitions.declarationLike(stored, compressed);
            if (!opening.format().asStored(now).equals(opening.format().asStored(stored))) {
                throw contradiction(stored.name(), now.describe(), stored.describe());
            }
        }
        Map<String, Attribute> stored = new HashMap<>();
        attributes.forEach(attribute -> stored.put(attribute.name(), attribute));
        for (Attribute now : definitions.attributesAfter(0)) {
            Attribute before = stored.get(now.name());
            if (before != null && before.type() != now.type()) {
                throw contradiction(now.name(), "an attribute of " + now.type(), "one of " + before.type());
            }
        }
    }

    private static UsageException contradiction(String name, String now, String before) {
        return new UsageException("'%s' is now %s, but the steps that stay have it as %s. No step was deleted"
                .formatted(name, now, before));
    }

    RankMessage.Out writeTo(RankMessage.Out message) {
        return message.putBoolean(keepsNothing)
                .putList(variables, message::putDeclaration)
                .putList(attributes, message::putAttribute);
    }

    static CutBack readFrom(RankMessage.In message) {
        return new CutBack(
                message.getBoolean(), message.getList(message::getDeclaration), message.getList(message::getAttribute));
    }
}
