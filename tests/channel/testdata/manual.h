/* What the manual's code takes for granted: a board's writers, and FreeRTOS as far as it is used. */
#include "protocol_bus.h"
#include "rho/bus.h"
#include "rho/channel.h"

bool write_uart(const uint8_t *bytes, size_t size, void *user);
bool write_usb(const uint8_t *bytes, size_t size, void *user);
bool write_radio(const uint8_t *bytes, size_t size, void *user);

typedef struct task *TaskHandle_t;
typedef struct semaphore *SemaphoreHandle_t;
enum { pdTRUE = 1, portTICK_PERIOD_MS = 1, portMAX_DELAY = 0x7FFF };
SemaphoreHandle_t xSemaphoreCreateRecursiveMutex(void);
long xSemaphoreTakeRecursive(SemaphoreHandle_t mutex, uint32_t ticks);
long xSemaphoreGiveRecursive(SemaphoreHandle_t mutex);
long xTaskCreate(void (*run)(void *), const char *name, uint32_t stack, void *argument, unsigned long priority, TaskHandle_t *task);
uint32_t xTaskGetTickCount(void);
long xTaskNotifyGive(TaskHandle_t task);
void vTaskNotifyGiveFromISR(TaskHandle_t task, long *woken);
uint32_t ulTaskNotifyTake(long clear, uint32_t ticks);
