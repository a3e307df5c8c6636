/* What the programs that `backend-tidy verify` writes are built on, in C or in
   C++. It needs no Vulkan header, so handles are plain pointers here. */
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

struct WitnessEntry {
  const char *Name;
  void (*Run)(void); /* NOLINT(modernize-redundant-void-arg) */
};

/* Runs the witness that the first argument names, or else the first. The list
   ends with a null name. The process exits with 1 after a violation, with 0 if
   the call returned without one, and with 2 if it threw or could not start. */
int witnessMain(int Count, char **Arguments, const struct WitnessEntry *All);

/* Names the part of the input that is made next, should that fail. */
void witnessStep(const char *Name);

/* Ends the run if the project has not made the object that it was asked for. */
void witnessRequireObject(const void *Object);

/* These stand around the call under test. The second ends the process, so that
   no made-up object is destroyed. */
void witnessBegin(void);
void witnessEnd(void);

/* A real handle of a type such as "VkDevice". A command buffer is recording. */
void *witnessHandle(const char *Type);
/* A Vulkan command, such as "vkCreateBuffer". */
void *witnessCommand(const char *Name);
/* Zeroed memory for a pointer to data, which is never freed. */
void *witnessMemory(void);

/* Under AddressSanitizer, it is a violation if the object points to dead
   memory. */
void witnessInspectObject(const char *Name, const void *Object,
                          unsigned long Bytes);

/* From now on, new memory holds the same bytes in each call, so that results
   which are left unset do not differ. */
void witnessFillNewMemory(void);
/* It is a violation that a value has turned out otherwise than expected. */
void witnessReportDifference(const char *Description);

/* From now on, a wrong sType is a violation. */
void witnessWatchStructureTypes(void);

/* For the stand-in of a function that no file defines. The run ends there if
   the real one never returns, or may be a guard of the call under test. */
/* NOLINTNEXTLINE(performance-enum-size): C has no other. */
enum WitnessStandIn { WitnessReturns, WitnessMayGuard, WitnessStops };
void witnessStandIn(const char *Function, int Kind);

/* For wrappers of functions that no layer sees, such as VMA's. */
void witnessInspect(const char *Function, const char *Type,
                    const void *Structure);
/* The structure, or a valid one in its place. */
void *witnessRepair(const char *Function, const char *Type, void *Structure);
void witnessRequireNonzero(const char *Function, const char *Label,
                           const char *Vuid, long long Value);

#ifdef __cplusplus
}
#endif
