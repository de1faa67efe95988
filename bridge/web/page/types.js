// The shapes of the JSON routes. Only type checkers read this file.

/**
 * @typedef {{key: string, label: string, consequence?: string, halts?: boolean}} Option
 * @typedef {{host?: string, repo?: string, branch?: string, agent?: string, session?: string, task?: string}} Origin
 * @typedef {{lines: {mark?: string, text: string}[], objection?: string}} Report
 *
 * @typedef {object} Prompt
 * @property {boolean} [grants]
 * @property {string} [detail]
 * @property {boolean} [masked]
 * @property {boolean} [secret_file]
 * @property {boolean} [cut]
 * @property {string} [until]
 *
 * @typedef {object} Card
 * @property {string} id
 * @property {"decision" | "alert" | "dialog" | "notice"} kind
 * @property {"open" | "answered" | "expired" | "cancelled" | "noted"} status
 * @property {"low" | "normal" | "high" | "critical"} urgency
 * @property {string} title
 * @property {string} [summary]
 * @property {string[]} [facts]
 * @property {Option[]} options
 * @property {string} [recommend]
 * @property {Origin} origin
 * @property {Prompt} [dialog]
 * @property {string} [diff]
 * @property {string} created
 * @property {string} [closed]
 * @property {string[]} state
 * @property {boolean} undecided
 * @property {string} [place]
 * @property {Report} [report]
 * @property {{name: string}} [file]
 * @property {object[]} [mail]
 * @property {boolean} [halted]
 * @property {boolean} [halts]
 * @property {boolean} [no_chat]
 * @property {boolean} [can_send_back]
 * @property {boolean} [unseen]
 *
 * @typedef {object} Inbox
 * @property {number} waiting
 * @property {Card[]} open
 * @property {Card[]} recent
 * @property {number} [earlier]
 * @property {Card[]} [also]
 * @property {string} [missing]
 *
 * @typedef {{notice?: Card}} Receipt
 * @typedef {"waiting" | "halted" | "stuck" | "error" | "asks" | "failing"} Need
 *
 * @typedef {object} Session
 * @property {string} id
 * @property {string} agent
 * @property {string} repo
 * @property {string} branch
 * @property {string} host
 * @property {string} task
 * @property {string} state
 * @property {string} last_active
 * @property {number} open_cards
 * @property {string} place
 * @property {string} [machine]
 * @property {Need} [needs]
 *
 * @typedef {object} Turn
 * @property {string} began
 * @property {string} [ended]
 * @property {"running" | "finished" | "failed" | "cut"} state
 * @property {string} [error]
 * @property {string} [request]
 * @property {string} [task]
 * @property {string} [answer]
 * @property {Report} [report]
 * @property {string} [card]
 * @property {boolean} [can_send_back]
 * @property {string[]} [since]
 *
 * @typedef {object} Episode
 * @property {string} began
 * @property {string} last
 * @property {string} [detector]
 * @property {string} title
 * @property {number} hints
 * @property {string} [card]
 * @property {string} [answer]
 * @property {string} [outcome]
 * @property {"shadow" | "hinted" | "settled" | "waiting" | "closed" | "persists" | "left" | "cleared"} result
 * @property {string} [recovered]
 *
 * @typedef {object} Moment
 * @property {string} at
 * @property {"step" | "hint" | "refusal" | "card" | "answer" | "left" | "cleared" | "turn"} kind
 * @property {string} label
 * @property {string} [text]
 * @property {boolean} [failed]
 * @property {string} [subagent]
 * @property {string} [card]
 * @property {string[]} [state]
 *
 * @typedef {object} Timeline
 * @property {Session} session
 * @property {Turn[]} turns
 * @property {Episode[]} episodes
 * @property {Moment[]} events
 * @property {{id: string, title: string}[]} open
 * @property {string[]} unread
 * @property {string[]} grants
 * @property {string} [continues_as]
 * @property {boolean} [cut]
 * @property {boolean} [cut_turns]
 *
 * @typedef {{label: string, turns: number, troubled_turns: number, steps: number, failed_steps: number}} Friction
 *
 * @typedef {object} Totals
 * @property {Friction[]} by_day
 * @property {Friction[]} by_context
 * @property {{repo: string, path: string, turns: number}[]} stalls
 * @property {{detector: string, hinted: number, ended: number}[]} hints
 * @property {number} interruptions
 * @property {number} working_hours
 * @property {number} interruptions_per_hour
 * @property {number} waits
 * @property {number} median_wait_seconds
 *
 * @typedef {Friction & Totals} Metrics
 *
 * @typedef {object} Item
 * @property {string} text
 * @property {string} ref
 * @property {string} id
 * @property {string} source
 * @property {string} time
 * @property {string[]} [rejected]
 * @property {string[]} [files]
 * @property {boolean} [failed]
 * @property {string} [superseded_by]
 *
 * @typedef {{repo: string, items: Item[], problem?: string}} Recalled
 */

export {};
