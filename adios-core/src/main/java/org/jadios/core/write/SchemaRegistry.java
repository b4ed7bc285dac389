package org.jadios.core.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jadios.AdiosException;
import org.jadios.Attribute;
import org.jadios.DataType;
import org.jadios.UnsupportedException;
import org.jadios.core.engine.Advice;
import org.jadios.core.engine.Declaration;
import org.jadios.core.engine.Failures;
import org.jadios.core.engine.Format;
import org.jadios.core.engine.StepSink;
import org.jadios.core.engine.StringsAsChars;
import org.jadios.core.kernel.MisplacedBlocks;
import org.jadios.core.write.StepProposal.AttributeClaim;
import org.jadios.core.write.StepProposal.Claim;
import org.jadios.core.write.StepProposal.Ground;
import org.jadios.core.write.StepProposal.Objection;
import org.jadios.storage.StoragePath;
import org.jspecify.annotations.Nullable;

/** Rank 0's record of the dataset's variables and attributes, against which each new step is checked. */
final class SchemaRegistry {
    private final StoragePath dataset;
    private final Format format;
    private final Advice advice;
    private final StepSink sink;
    private final Set<String> placementChecked = new HashSet<>();
    private final Map<String, Declaration> variables = new HashMap<>();
    private final Map<String, Attribute> attributes;

    SchemaRegistry(WriterOpening opening, StepSink sink) {
        dataset = opening.dataset();
        format = opening.format();
        advice = opening.advice();
        this.sink = sink;
        attributes = new HashMap<>(sink.keptAttributes());
    }

    /**
     * Objects to a step that contradicts earlier ones or that the format cannot hold. Otherwise records it, and returns
     * the attributes that it adds or changes.
     */
    List<Attribute> admit(StepProposal step) {
        if (step.isEmpty()) {
            return List.of();
        }
        List<Declaration> added = new ArrayList<>();
        for (Claim claim : step.claims()) {
            Declaration now = claim.declaration();
            Declaration known = variables.get(now.name());
            Declaration before = known != null ? known : keptDeclaration(now.name());
            if (before == null) {
                added.add(now);
            } else if (!format.asStored(before).equals(format.asStored(now))) {
                contradict(step, claim.rank(), now.name(), now.describe(), before.describe());
            }
        }
        List<Attribute> changed = new ArrayList<>();
        for (AttributeClaim claim : step.attributes()) {
            Attribute now = claim.attribute();
            Attribute before = attributes.get(now.name());
            if (before != null && before.type() != now.type()) {
                contradict(step, claim.rank(), now.name(), "an attribute of " + now.type(), "one of " + before.type());
            } else if (!now.equals(before)) {
                changed.add(now);
            }
        }
        if (step.objection() == null) {
            try {
                for (Map.Entry<String, StringSizes> array : step.stringSizes().entrySet()) {
                    StringSizes sizes = array.getValue();
                    array.setValue(sizes.paddedTo(sink.stringWidth(array.getKey(), sizes.width()), array.getKey()));
                }
                if (!added.isEmpty() || !changed.isEmpty()) {
                    sink.admit(asStored(added), changed);
                }
                for (Declaration declaration : added) {
                    variables.put(declaration.name(), declaration);
                }
                for (Attribute attribute : changed) {
                    attributes.put(attribute.name(), attribute);
                }
            } catch (AdiosException e) {
                Ground ground = e instanceof UnsupportedException ? Ground.UNSUPPORTED : Ground.DISAGREEMENT;
                step.object(new Objection(ground, 0, Failures.describe(e)));
            }
        }
        if (step.objection() == null) {
            for (Claim claim : step.claims()) {
                checkPlacement(step, claim);
            }
        }
        return changed;
    }

    private @Nullable Declaration keptDeclaration(String name) {
        Declaration kept = sink.keptDeclaration(name);
        if (kept != null || sink.keptSteps() == 0 || sink.hasStringArrays()) {
            return kept;
        }
        Declaration chars = sink.keptDeclaration(name + StringsAsChars.SUFFIX);
        return chars == null || chars.type() != DataType.CHAR ? null : StringsAsChars.declared(chars);
    }

    private List<Declaration> asStored(List<Declaration> declared) {
        List<Declaration> stored = new ArrayList<>(declared.size());
        for (Declaration variable : declared) {
            stored.add(
                    variable.type() != DataType.STRING || sink.hasStringArrays()
                            ? variable
                            : StringsAsChars.stored(variable));
        }
        return stored;
    }

    /** Warns of a forgotten offset. Only in an array's first step are all ranks' blocks known here. */
    private void checkPlacement(StepProposal step, Claim claim) {
        String name = claim.declaration().name();
        List<FirstBlocks> blocks = step.firstBlocks(name);
        if (!blocks.isEmpty() && placementChecked.add(name)) {
            MisplacedBlocks found = FirstBlocks.misplaced(claim.shape(), blocks);
            if (found != null) {
                advice.give(dataset.toString(), ", '%s': %s".formatted(name, found.describe()));
            }
        }
    }

    private static void contradict(StepProposal step, int rank, String name, String now, String before) {
        step.object(new Objection(
                Ground.DISAGREEMENT,
                rank,
                "rank %s has '%s' as %s, but earlier steps have it as %s".formatted(rank, name, now, before)));
    }
}
