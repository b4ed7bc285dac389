package org.jadios.core.write;

import java.util.Set;
import java.util.TreeSet;
import org.jadios.core.engine.Advice;
import org.jadios.parameter.Spelling;
import org.jadios.storage.StoragePath;

/**
 * Warns of operations on names that no rank has defined as an array, which leave the array that was meant uncompressed.
 * Arrays may be defined late, so only a name that looks like a slip is reported with the first step; the rest at the close.
 */
final class UnusedOperations {
    private final StoragePath dataset;
    private final Definitions definitions;
    private final Advice advice;
    private final Set<String> unreported;

    UnusedOperations(WriterOpening opening) {
        dataset = opening.dataset();
        definitions = opening.definitions();
        advice = opening.advice();
        unreported = new TreeSet<>(opening.operations().keySet());
    }

    /** Adds to a proposal the operations whose array this rank has defined. */
    void propose(StepProposal proposal) {
        for (String name : unreported) {
            if (definitions.hasArray(name)) {
                proposal.noteOperationUsed(name);
            }
        }
    }

    /** Warns on rank 0, given all ranks' proposals for the first step or for the close. */
    void report(StepProposal merged, boolean closing) {
        unreported.removeAll(merged.usedOperations());
        if (unreported.isEmpty()) {
            return;
        }
        Set<String> arrays = definitions.arrayNames();
        arrays.removeAll(merged.usedOperations());
        for (String name : Set.copyOf(unreported)) {
            String hint = Spelling.hint(name, arrays);
            if (closing || !hint.isEmpty()) {
                unreported.remove(name);
                advice.give(
                        dataset.toString(),
                        ": the operation on %s has no effect, since no array of that name is defined%s"
                                .formatted(Spelling.quote(name), hint));
            }
        }
    }
}
