// An AI module that mines, shows its chance to win, and concedes when it is told to.
#include <cstdlib>
#include <memory>

#include "bwadvisor.hpp"

using namespace BWAPI;

class ExampleBot : public AIModule {
  std::unique_ptr<bwadvisor::Advisor> advisor;
  int waitMs = 0;

  void onStart() override {
    Broodwar->setLatCom(false);  // Or the features would show orders that the game has not yet carried out.
    const char* address = std::getenv("BWADVISOR_ADDRESS");
    advisor.reset(address ? new bwadvisor::Advisor(address) : new bwadvisor::Advisor);
    if (const char* wait = std::getenv("BWADVISOR_WAIT_MS")) waitMs = std::atoi(wait);
  }

  void onFrame() override {
    const bwadvisor::Advice& advice = advisor->update(waitMs);
    Broodwar->drawTextScreen(10, 10, "%.0f%% to win: %s", 100 * advice.pWin, advice.reason.c_str());
    if (advice.action == bwadvisor::Action::Concede) Broodwar->leaveGame();

    if (Broodwar->getFrameCount() % 12) return;
    for (Unit unit : Broodwar->self()->getUnits()) {
      if (!unit->isIdle() || !unit->isCompleted()) continue;
      if (unit->getType().isWorker()) unit->gather(unit->getClosestUnit(Filter::IsMineralField));
      if (unit->getType().isResourceDepot()) unit->train(unit->getType().getRace().getWorker());
    }
  }

  void onEnd(bool) override { advisor.reset(); }
};

#ifdef _WIN32
#define EXPORT extern "C" __declspec(dllexport)
#else
#define EXPORT extern "C"
#endif

EXPORT void gameInit(Game* game) { BroodwarPtr = game; }
EXPORT AIModule* newAIModule() { return new ExampleBot; }
