/* Go's runtime takes its random bytes from ProcessPrng, which Wine 8 lacks.
   This library is for tests under Wine, and is never shipped. */
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size)
{
	return RtlGenRandom(data, (ULONG)size);
}
