/** Alerts: which events go to which webhooks and mailboxes, and the queue in which they wait. */
@NullMarked
package dev.tidemark.notify;

import org.jspecify.annotations.NullMarked;
