package c

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/rules-rho/rules_rho/rho/internal/base/naming"
	"github.com/rules-rho/rules_rho/rho/internal/base/startup"
)

// Adding a word to one of these sets renames what users' programs call.
var (
	// ownMacros holds the macros of generated code and the runtime that would replace even a struct's member.
	ownMacros = naming.NewWords(`RHO_INLINE rho_copy rho_copy_items RHPROTO_MAX_SUBSCRIBERS RHO_PENDING
		RHO_FAILURE_EVENT_ID RHO_FAILURE_HEADER_SIZE RHO_LINK_IDS RHO_LINK_ID_DEFINED RHO_BUS_MAX_SUBSCRIPTIONS
		RHO_BUS_H RHO_FRAME_H RHO_LINK_H RHO_LOCK_H ROBOHUB_CORE_ERROR_H ROBOHUB_CORE_EVENT_H
		RHO_HANDLER_H RHO_STALLED_H RHO_BUS_HANDLER RHO_WEAK RHO_LOCK_FUNCTION RHO_RUNTIME_SOURCE`)
	// ownGlobals holds their other file-scope names, and the parameters and locals that a global would replace.
	ownGlobals = naming.NewWords(codecWords, busWords, runtimeWords)
	// innerWords holds their members, parameters and attributes, which only a macro would replace.
	innerWords = naming.NewWords(`count items tag as present unknown unknown_ unused_ defined __deprecated__
		callback code error handler listener request response tx_id user _claim _count rho_claim rho_rows
		abort begin finish offset piece rho_this_needs_a_channel_not_a_link
		acquire buffer byte bytes config dropped frame head id ids incoming left link lock lost msg_id mutex next overflowed
		payload queue queue_size release response_id rx rx_size size tail tx tx_size unframer unsent write`)
	// ownStatics matches the names that generated code makes up from a declaration's. A new helper
	// takes a name that it matches, such as rho_zeros_for_bytes, and so renames nothing.
	ownStatics = startup.Regexp(`^rho_((get|put|valid|[a-z]+_for|link_ids|v[0-9]+_id)_|i[0-9]+$)`)
)

const codecWords = `message value in out capacity length fields i j k rho_name RHO_ENUM rho_word
	rho_copy2 rho_copy4 rho_copy8 rho_copy_blocks rho_swap rho_copy_bools rho_copy_text rho_clear_slots rho_u16 rho_u32`

// The locals of bus code have a prefix, to leave users' names alone.
const busWords = `RoboHubError robohub_event_id robohub_event_handler rh_size ROBOHUB_OK ROBOHUB_ERR_FAIL
	ROBOHUB_ERR_INVALID_ARG ROBOHUB_ERR_TIMEOUT ROBOHUB_ERR_NO_MEM ROBOHUB_ERR_NOT_SUPPORTED ROBOHUB_ERR_BUSY
	ROBOHUB_ERR_NOT_FOUND ROBOHUB_ERR_IO ROBOHUB_ERR_PROTOCOL ROBOHUB_ERR_STATE ROBOHUB_ERR_UNKNOWN
	RHO_CLAIM_WRITTEN_ID rho_link_id rho_callback rho_receiver rho_subscriber rho_find rho_subscribe rho_unsubscribe
	rho_fail rho_fail_with rho_promise rho_zero rho_tx_id rho_code rho_id rho_to rho_user rho_outer rho_handler rho_listener
	rho_request rho_response rho_error rho_refusal rho_bus_result rho_bus_result_of rho_recording_subscribe
	RHO_BUS_RETURN RHO_DEFINE_LINK_IDS RHO_LINK_IDS_OF RHO_LINK_IDS_LAST RHO_LINK_IDS_MAY_NOT_FIT RHO_CLAIM_SUBSCRIPTIONS RHO_IF_USED`

const runtimeWords = `RHO_UNFRAMER_SIZE RHO_FRAME_SIZE RHO_LINK_RX_SIZE RHO_LINK_TX_SIZE
	rho_frame rho_frame_encode rho_unframer rho_unframer_init rho_unframer_push rho_unframer_feed
	rho_lock rho_lock_acquire rho_lock_release rho_hooks rho_incoming rho_stalled_link rho_bus_set_lock
	rho_link rho_link_config rho_link_index rho_link_init rho_link_feed rho_link_poll
	robohub_core_event_subscribe robohub_core_event_unsubscribe robohub_core_event_publish
	robohub_core_event_publish_with_tx robohub_core_event_current_tx robohub_core_event_subscribers`

// compilerNames holds the keywords and macros, beginning with "_", of GCC and Clang for x86-64, Arm, RISC-V, AVR and
// PowerPC, with those of their stdbool.h, stddef.h and stdint.h. A compiler's -dM lists the macros.
//
//go:embed taken/compilers.txt
var compilerNames string

var compilerWords = sync.OnceValue(func() naming.Words {
	return naming.NewWords(compilerNames, "__weak__ __progmem__ __cleanup__ __aligned__ __packed__ __mode__ __SI__ __unused__ __used__ __VA_ARGS__ __VA_OPT__",
		"__atomic_load_n __atomic_store_n __atomic_thread_fence")
})

// isOwned reports whether a name is a macro or a keyword, of ours or the compiler's.
func isOwned(name string) bool {
	if name[0] == '_' {
		return compilerWords()[name] || strings.HasPrefix(name, "__builtin_")
	}
	return ownMacros[name] || strings.HasPrefix(name, "RHO_VALUE_OF_") || strings.HasPrefix(name, "RHO_TAKEN_")
}

func escapeMember(name string) string {
	if languageMembers[name] || isOwned(name) {
		return escaped(name)
	}
	return name
}

func escapeGlobal(name string) string {
	if languageGlobals[name] || ownGlobals[name] || isOwned(name) || strings.HasPrefix(name, "rho_") && ownStatics().MatchString(name) {
		return escaped(name)
	}
	return name
}

// escapeMacro is escapeGlobal for a macro that @c_name spells, which alone can be in lower case.
func escapeMacro(name string) string {
	for innerWords[name] || integerSuffixes[name] {
		name += "_"
	}
	return escapeGlobal(name)
}

// escaped passes over names that are taken too, as stddef.h has both _SIZE_T and _SIZE_T_.
func escaped(name string) string {
	for name += "_"; name[0] == '_' && compilerWords()[name]; {
		name += "_"
	}
	return name
}
